//! Diagnostics as text.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Diagnostic;

/// The most characters of a user's text that a sentence repeats.
const LONGEST_QUOTE: usize = 40;

pub(super) fn report(diagnostic: &Diagnostic, level: Level<'static>, colour: bool) -> String {
    let title = level.primary_title(escape_controls(&diagnostic.message));
    let mut group = Group::with_title(title);
    if let Some(file) = diagnostic.file.as_deref().map(escape_controls) {
        group = match &diagnostic.place {
            // The excerpt may be cut, so the true column comes from an origin of its own.
            Some(place) => group
                .element(
                    Origin::path(file)
                        .line(place.line)
                        .char_column(place.column),
                )
                .element(
                    Snippet::source(&place.excerpt)
                        .line_start(place.line)
                        .annotation(AnnotationKind::Primary.span(place.marked.clone())),
                ),
            None => group.element(Origin::path(file)),
        };
    }
    for note in &diagnostic.notes {
        group = group.element(Level::NOTE.message(escape_controls(note)));
    }
    if let Some(hint) = &diagnostic.hint {
        group = group.element(Level::HELP.message(escape_controls(hint)));
    }
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.term_width(usize::from(u16::MAX)).render(&[group])
}

pub(super) fn one_line(diagnostic: &Diagnostic) -> String {
    let message = &diagnostic.message;
    escape_controls(&match (&diagnostic.file, &diagnostic.place) {
        (Some(file), Some(place)) => format!("{file}:{}:{}: {message}", place.line, place.column),
        (Some(file), None) => format!("{file}: {message}"),
        (None, _) => message.clone(),
    })
}

/// Spells out the characters that a terminal would obey, or that reorder text.
pub(crate) fn escape_controls(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// A user's text in backticks, cut if long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
