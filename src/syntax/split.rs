//! Where each statement starts and ends.
//!
//! This pass also finds what is left open or nests too deep, because the grammar could only say
//! where it gave up, and not which bracket is at fault.

use crate::text::{Error, ErrorKind, Result, Source, Span, quote};

/// The most brackets that may be open at once, and the most powers in a statement.
const MAX_NESTING: usize = 128;
/// The most bytes of statements in a file, apart from pictures, grids and data.
const MAX_STATEMENT_BYTES: usize = 16 << 20;

/// Each statement's keyword, and an example of it.
pub(super) const STATEMENTS: [(&str, &str); 25] = [
    ("let", "let n = 8"),
    ("grid", "grid weight { ... }"),
    ("input", "input n, weight[n, n]"),
    ("data", "data { ... }"),
    ("board", "board 8 x 8"),
    ("block", "block at (1, 2), d4"),
    ("wall", "wall at (1, 2), d4"),
    ("colours", "colours black, white"),
    ("piece", "piece centaur = king + leap(1, 2)"),
    ("use", "use \"pieces.q\""),
    ("place", "place 8 queens"),
    ("fix", "fix queen at d4"),
    ("require", "require at most 2 queens per row"),
    ("sum", "sum colour to 15 per row"),
    ("forbid", "forbid stones and stones[row, col + 1]"),
    ("connect", "connect stones by knight as a loop"),
    ("cover", "cover where row == 1"),
    ("ignore", "ignore attacks between queens and rooks"),
    ("shield", "shield stones"),
    ("symmetric", "symmetric under half turn"),
    ("count", "count distinct"),
    ("find", "find all"),
    ("maximize", "maximize weight"),
    ("minimize", "minimize pieces"),
    ("print", "print \"Case {case}: {count}\""),
];

/// The entry of [`STATEMENTS`] for a word, in any case and spelling.
pub(super) fn statement_of(word: &str) -> Option<(&'static str, &'static str)> {
    let word = word.to_ascii_lowercase();
    let keyword = match word.as_str() {
        "colors" => "colours",
        "maximise" => "maximize",
        "minimise" => "minimize",
        other => other,
    };
    STATEMENTS.into_iter().find(|entry| entry.0 == keyword)
}

/// The word, number or single other character that `text` starts with.
pub(super) fn first_token(text: &str) -> &str {
    let end = match text.chars().next() {
        Some('0'..='9') => text.find(|next: char| !next.is_ascii_digit()),
        Some(first) if pest::unicode::XID_CONTINUE(first) => {
            text.find(|next| !pest::unicode::XID_CONTINUE(next))
        }
        first => first.map(char::len_utf8),
    };
    &text[..end.unwrap_or(text.len())]
}

pub(super) struct Splitter<'a> {
    source: &'a Source,
    rest: &'a str,
    statement_bytes: usize,
    /// Characters to look out for, and where the first one outside a comment is.
    is_foreign: fn(char) -> bool,
    first_foreign: Option<usize>,
}

/// The offset of the first character of some sort that is not in a comment.
pub(crate) fn first_foreign(source: &Source, is_foreign: fn(char) -> bool) -> Option<usize> {
    let mut splitter = Splitter { is_foreign, ..Splitter::new(source) };
    while splitter.first_foreign.is_none() {
        match splitter.next_statement() {
            Ok(Some(_)) => {}
            Ok(None) => break,
            Err(_) => {
                splitter.take(splitter.rest.find('\n').unwrap_or(splitter.rest.len()));
                break;
            }
        }
    }
    splitter.first_foreign
}

impl<'a> Splitter<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            rest: source.text(),
            statement_bytes: 0,
            is_foreign: |_| false,
            first_foreign: None,
        }
    }

    pub fn next_statement(&mut self) -> Result<Option<Span>> {
        self.skip_gap();
        if self.rest.is_empty() {
            return Ok(None);
        }
        let first = self.take_token()?;
        let mut span = self.source.span_of(first);
        let Some((keyword, _)) = statement_of(first) else {
            return Err(super::mistake::no_statement(self.source, span));
        };
        let mut takes_block = matches!(keyword, "board" | "grid" | "data");
        let has_moves = matches!(keyword, "piece" | "require" | "sum" | "connect");
        let mut powers = 0;
        let mut open = Vec::new();
        let mut after_operand = false;
        let mut unfinished = false;
        loop {
            let new_line = self.skip_gap();
            let next = first_token(self.rest);
            let starts_block = takes_block && next == "{";
            let goes_on =
                (unfinished || !open.is_empty() || starts_block) && !opens_statement(next);
            if next.is_empty() || (new_line && !goes_on) {
                break;
            }
            let token = if starts_block { self.take_block(has_moves)? } else { self.take_token()? };
            self.match_brackets(token, &mut open)?;
            if has_moves {
                takes_block = token.eq_ignore_ascii_case("shape");
            }
            powers += usize::from(token == "^");
            if powers > MAX_NESTING {
                let message =
                    format!("this statement has more than the limit of {MAX_NESTING} powers");
                return Err(self.error(ErrorKind::TooLarge, token, message));
            }
            let is_by = keyword == "board" && after_operand && token.eq_ignore_ascii_case("x");
            unfinished = is_by || wants_more(token);
            after_operand = !unfinished && token != "(";
            span = span.to(self.source.span_of(token));
        }
        match open.pop() {
            Some(bracket) => Err(self.never_closed(bracket)),
            None => Ok(Some(span)),
        }
    }

    /// Skips spaces and comments, and says whether a line ended.
    fn skip_gap(&mut self) -> bool {
        let mut new_line = false;
        loop {
            self.rest = match self.rest.as_bytes().first() {
                Some(b' ' | b'\t') => &self.rest[1..],
                Some(b'\n') => {
                    new_line = true;
                    &self.rest[1..]
                }
                Some(b'#') => &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..],
                _ => return new_line,
            };
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        if self.first_foreign.is_none() {
            let offset = token.find(self.is_foreign);
            self.first_foreign = offset.map(|offset| self.source.span_of(token).start + offset);
        }
        token
    }

    fn take_token(&mut self) -> Result<&'a str> {
        let length = match self.rest.strip_prefix('"') {
            Some(quoted) => match quoted.find(['"', '\n']) {
                Some(end) if quoted[end..].starts_with('"') => end + 2,
                _ => return Err(self.never_closed(&self.rest[..1])),
            },
            None => first_token(self.rest).len(),
        };
        let token = self.take(length);
        self.statement_bytes += length;
        if self.statement_bytes > MAX_STATEMENT_BYTES {
            let limit = MAX_STATEMENT_BYTES >> 20;
            let message = format!("the statements are longer than the limit of {limit} MB");
            let error = self.error(ErrorKind::TooLarge, token, message);
            return Err(error.with_hint("put long lists of cells in a `grid` or a data file"));
        }
        Ok(token)
    }

    fn take_block(&mut self, is_shape: bool) -> Result<&'a str> {
        let end = self.rest.find('}');
        match end.filter(|&end| !holds_another_block(&self.rest[1..end], is_shape)) {
            Some(end) => Ok(self.take(end + 1)),
            None => Err(self.never_closed(&self.rest[..1])),
        }
    }

    fn match_brackets(&self, token: &'a str, open: &mut Vec<&'a str>) -> Result<()> {
        match token {
            "(" | "[" | "{" if open.len() == MAX_NESTING => {
                let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                Err(self.error(ErrorKind::TooLarge, token, message))
            }
            "(" | "[" | "{" => {
                open.push(token);
                Ok(())
            }
            ")" | "]" | "}" => match open.pop() {
                Some(bracket) if partner(bracket) == token => Ok(()),
                Some(bracket) => Err(self.never_closed(bracket)),
                None => {
                    let message = format!("this {} closes nothing", quote(token));
                    Err(self.error(ErrorKind::Syntax, token, message))
                }
            },
            _ => Ok(()),
        }
    }

    fn never_closed(&self, opener: &str) -> Error {
        let message = format!("this {} is never closed", quote(opener));
        self.error(ErrorKind::Syntax, opener, message)
            .with_hint(format!("add the missing {}", quote(partner(opener))))
    }

    fn error(&self, kind: ErrorKind, token: &str, message: String) -> Error {
        self.source.error(kind, self.source.span_of(token), message)
    }
}

fn partner(opener: &str) -> &str {
    match opener {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        quote => quote,
    }
}

/// Whether a line that ends with this token goes on.
fn wants_more(token: &str) -> bool {
    let is_word = |word: &&str| token.eq_ignore_ascii_case(word);
    matches!(token, "," | "=" | "+" | "-" | "*" | "/" | "%" | "^" | "<" | ">" | "." | "×")
        || ["and", "or", "not"].iter().any(is_word)
}

/// Whether a line that starts with this token cannot be the rest of a statement.
fn opens_statement(token: &str) -> bool {
    // `piece` is also a group, and a keyword that is not reserved may be a name.
    token.len() > 2
        && statement_of(token).is_some_and(|(keyword, _)| keyword != "piece")
        && super::is_reserved(token)
}

/// Whether the closing brace that was found belongs to a later statement.
fn holds_another_block(block: &str, is_shape: bool) -> bool {
    let opens_block = |line: &str| {
        let keyword = statement_of(first_token(line.trim_start())).map(|entry| entry.0);
        let has_block = matches!(keyword, Some("board" | "grid" | "data" | "input"));
        (has_block || (is_shape && matches!(keyword, Some("piece" | "print"))))
            && line.contains('{')
    };
    block.contains('{') && block.lines().any(opens_block)
}
