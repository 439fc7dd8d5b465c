//! `bindgen MODULE FOLDER` writes the module's JavaScript glue. `src/web/build` compiles and runs it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true);
    Ok(bindgen.generate(folder)?)
}
