//! The texts that the page holds, as a model and a case.

use serde::Deserialize;

use qsolve::{Case, Cases, Model, Result, Source};

/// The page knows the data by this name too.
const DATA_NAME: &str = "data";

#[derive(Deserialize)]
pub struct Problem {
    name: String,
    text: String,
    data: String,
    files: Vec<File>,
    case: usize,
}

#[derive(Deserialize)]
struct File {
    name: String,
    text: String,
}

impl Problem {
    /// The problem's own text, whose `use` statements read only the page's files.
    pub fn source(&self) -> Source {
        let files = self.files.iter().map(|file| Source::from_text(&file.name, &file.text));
        Source::from_text(&self.name, &self.text).with_files(files.collect::<Vec<_>>())
    }

    /// The source that an error calls by this name.
    pub fn source_named(&self, name: &str) -> Option<Source> {
        let text = match name {
            DATA_NAME => &self.data,
            _ if name == self.name => &self.text,
            _ => &self.files.iter().find(|file| file.name == name)?.text,
        };
        Some(Source::from_text(name, text))
    }

    pub fn model(&self) -> Result<Model> {
        self.with_data(Model::new(self.source())?)
    }

    pub fn with_data(&self, model: Model) -> Result<Model> {
        match self.data.trim() {
            "" => Ok(model),
            _ => model.data(Source::from_text(DATA_NAME, &self.data)),
        }
    }

    pub fn case(&self) -> Result<Case> {
        self.case_among(&self.model()?.cases()?)
    }

    /// The last case stands in for one that an edit has removed.
    pub fn case_among(&self, cases: &Cases) -> Result<Case> {
        cases.get(self.case.min(cases.total().saturating_sub(1)))
    }
}
