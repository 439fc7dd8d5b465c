//! The folders of `src` import one way, so that each can be read without those above it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only those after it.
const LAYERS: [&str; 10] =
    ["api", "report", "answer", "compile", "problem", "syntax", "engine", "matrix", "text", "stop"];

/// The folders of the engine that import one way among themselves.
const ENGINE: [&str; 6] = ["run", "plan", "methods", "split", "method", "model"];

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

/// The Rust files of a module, without its folders of tests.
fn files(module: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(module) else {
        return vec![module.with_extension("rs")];
    };
    let paths = entries.map(|entry| entry.unwrap().path());
    let code = paths.filter(|path| path.file_stem().is_some_and(|stem| stem != "tests"));
    code.filter(|path| path.is_dir() || path.extension().is_some_and(|it| it == "rs"))
        .flat_map(|path| files(&path))
        .collect()
}

/// The name after each `prefix` in a file's code, apart from its comments and its tests.
fn imports(file: &Path, prefix: &str) -> BTreeSet<String> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
    let name = |rest: &str| rest.chars().take_while(|&it| is_in_name(it)).collect();
    lines.flat_map(|line| line.split(prefix).skip(1)).map(name).collect()
}

#[test]
fn each_layer_imports_only_those_below_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for file in files(&source(layer)) {
            for import in imports(&file, "crate::") {
                assert!(LAYERS[index..].contains(&&*import), "{file:?} imports `crate::{import}`");
            }
        }
    }
}

#[test]
fn the_engine_knows_only_the_matrix() {
    for file in files(&source("engine")) {
        assert!(!imports(&file, "crate::").contains("text"), "{file:?} imports `text`");
    }
    for (index, folder) in ENGINE.iter().enumerate() {
        for file in files(&source("engine").join(folder)) {
            for import in imports(&file, "crate::engine::") {
                assert!(!ENGINE[..index].contains(&&*import), "{file:?} imports `{import}`");
            }
        }
    }
}

#[test]
fn the_files_of_the_api_and_the_command_import_in_no_circle() {
    for folder in ["api", "cli"] {
        let stem = |file: &Path| file.file_stem().unwrap().to_string_lossy().into_owned();
        let mut left: BTreeMap<_, _> =
            files(&source(folder)).iter().map(|it| (stem(it), imports(it, "super::"))).collect();
        assert!(left.values().any(|imports| !imports.is_empty()));
        // Without a circle, there is always a file that imports none of those that are left.
        while !left.is_empty() {
            let mut all = left.iter();
            let lowest = all.find(|(_, imports)| !imports.iter().any(|it| left.contains_key(it)));
            let lowest =
                lowest.unwrap_or_else(|| panic!("a circle in {folder}: {:?}", left.keys()));
            left.remove(&lowest.0.clone());
        }
    }
}
