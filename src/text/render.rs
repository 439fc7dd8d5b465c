//! Diagnostics as text.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::error::Diagnostic;
use super::place::Place;

/// The most characters of a user's text that a sentence repeats.
const LONGEST_QUOTE: usize = 40;

pub(super) fn report(diagnostic: &Diagnostic, level: Level<'static>, colour: bool) -> String {
    let title = level.primary_title(escape_controls(&diagnostic.message));
    let mut group = Group::with_title(title);
    let file = diagnostic.file.as_deref().map(escape_controls);
    group = match (&file, &diagnostic.place) {
        (Some(file), Some(place)) => group.element(
            Snippet::source(&place.excerpt)
                .path(file)
                .line_start(place.line)
                .annotation(AnnotationKind::Primary.span(place.marked.clone())),
        ),
        (Some(file), None) => group.element(Origin::path(file)),
        (None, _) => group,
    };
    for note in &diagnostic.notes {
        group = group.element(Level::NOTE.message(escape_controls(note)));
    }
    if let Some(hint) = &diagnostic.hint {
        group = group.element(Level::HELP.message(escape_controls(hint)));
    }
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let report = renderer.term_width(usize::from(u16::MAX)).render(&[group]);
    match file.as_ref().zip(diagnostic.place.as_ref()) {
        Some((file, place)) => with_true_column(&report, file, place),
        None => report,
    }
}

/// The renderer counts columns in the excerpt, which may have been cut or escaped.
fn with_true_column(report: &str, file: &str, place: &Place) -> String {
    let shown = place.excerpt[..place.marked.start].chars().count() + 1;
    let origin = |column| format!("{file}:{}:{column}\n", place.line);
    report.replacen(&origin(shown), &origin(place.column), 1)
}

pub(super) fn one_line(diagnostic: &Diagnostic) -> String {
    let message = &diagnostic.message;
    escape_controls(&match (&diagnostic.file, &diagnostic.place) {
        (Some(file), Some(place)) => format!("{file}:{}:{}: {message}", place.line, place.column),
        (Some(file), None) => format!("{file}: {message}"),
        (None, _) => message.clone(),
    })
}

/// Whether a terminal would obey a character, or reorder text for it, or show nothing of it.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}

/// Spells out the characters that a terminal would obey or hide, so that a user's text is safe to show.
pub fn escape_controls(text: &str) -> String {
    spell_hidden(text, |character| character.escape_default().to_string())
}

/// The same for JSON on one line, which keeps its meaning.
pub(crate) fn escape_json_controls(json: &str) -> String {
    spell_hidden(json, |character| format!("\\u{:04x}", u32::from(character)))
}

fn spell_hidden(text: &str, spell: fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            safe += &spell(character);
        } else {
            safe.push(character);
        }
    }
    safe
}

/// A user's text in backticks, cut if long.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
