//! A grid as a program writes it: a list of lists, a list of strings, or one list a line.
//!
//! Brackets can be labels too, as in a map of boxes `[]`. So a text is a list only if all of it
//! is well formed, and it is nested or has numbers, quotes or separators inside.

use super::trimmings::is_comment;

/// The most bytes of a declaration such as `const level = `.
const LONGEST_DECLARATION: usize = 80;

/// The rows of a list. A value keeps its quotes.
pub(super) struct Pasted<'a> {
    pub rows: Vec<Vec<&'a str>>,
    /// Whether the values stand directly in one list, and the rows are just its lines.
    pub is_flat: bool,
    /// The text after the list.
    pub rest: &'a str,
}

/// The list that a text starts with. Lists that follow one another are rows, up to a blank line
/// or until they hold `enough` values.
pub(super) fn pasted(text: &str, enough: usize) -> Option<Pasted<'_>> {
    let mut reader = Reader { rest: after_declaration(after_comments(text))?, rows: Vec::new() };
    let is_nested = reader.list(true)?;
    let (mut lists, mut values) = (1, reader.rows.iter().map(Vec::len).sum::<usize>());
    while !is_nested && values < enough && reader.reach_next_row() {
        let before = reader.rows.len();
        reader.list(false)?;
        values += reader.rows[before..].iter().map(Vec::len).sum::<usize>();
        lists += 1;
    }
    reader.finish_statement();
    let Reader { rest, rows } = reader;
    let is_number = |value: &str| value.parse::<i64>().is_ok();
    let is_telling =
        |row: &Vec<&str>| row.len() > 1 || row.iter().any(|it| is_quoted(it) || is_number(it));
    let ends_well = rest.is_empty() || rest.starts_with(['\n', ' ', '\t']);
    let is_list = ends_well && !rows.is_empty() && (is_nested || rows.iter().any(is_telling));
    is_list.then_some(Pasted { rows, is_flat: !is_nested && lists == 1, rest })
}

pub(super) fn is_quoted(value: &str) -> bool {
    value.starts_with(['"', '\''])
}

fn closer(opener: char) -> Option<char> {
    match opener {
        '[' => Some(']'),
        '(' => Some(')'),
        '{' => Some('}'),
        _ => None,
    }
}

fn starts_list(text: &str) -> bool {
    text.starts_with(|first| closer(first).is_some())
}

fn after_comments(mut text: &str) -> &str {
    while text.starts_with(['#', '/'])
        && let Some((line, rest)) = text.split_once('\n')
        && is_comment(line)
    {
        text = rest.trim_start();
    }
    text
}

/// The text from the list's bracket on, past any `level = `, `{"level": ` or `np.array(`.
fn after_declaration(text: &str) -> Option<&str> {
    let head = text.bytes().take(LONGEST_DECLARATION).take_while(|&byte| byte != b'\n');
    let sign = head.enumerate().find(|&(_, byte)| byte == b'=').map(|(at, _)| at);
    let named = sign.filter(|&at| text[..at].contains(char::is_alphabetic) && !starts_list(text));
    let key = text.strip_prefix('{').map(str::trim_start).and_then(|inside| {
        inside.strip_prefix('"')?.split_once('"')?.1.trim_start().strip_prefix(':')
    });
    let text = key.or(named.map(|at| &text[at + 1..])).unwrap_or(text).trim_start();
    let call = text.trim_start_matches(|it: char| it.is_ascii_alphabetic() || it == '.');
    let text = match call.strip_prefix('(') {
        Some(inside) if call.len() < text.len() && inside.starts_with('[') => inside,
        _ => text,
    };
    starts_list(text).then_some(text)
}

struct Reader<'a> {
    rest: &'a str,
    rows: Vec<Vec<&'a str>>,
}

impl<'a> Reader<'a> {
    /// Reads the list ahead, and tells whether it held lists.
    fn list(&mut self, is_outer: bool) -> Option<bool> {
        let close = closer(self.rest.chars().next()?)?;
        self.rest = &self.rest[1..];
        if is_outer && self.holds_lists() {
            while !self.take(close) {
                self.list(false)?;
                self.skip_between_rows();
            }
            return Some(true);
        }
        let mut row = Vec::new();
        loop {
            let gap = self.skip_gap(row.last().is_some_and(|last: &&str| is_quoted(last)));
            if gap.matches(',').count() > 1 {
                return None;
            }
            let is_closed = self.take(close);
            let breaks = is_outer && !row.is_empty() && gap.contains(['\n', ';']);
            if breaks || (is_closed && !(is_outer && row.is_empty())) {
                self.rows.push(std::mem::take(&mut row));
            }
            if is_closed {
                return Some(false);
            }
            row.push(self.value()?);
        }
    }

    /// Moves to the first inner list, if there is one.
    fn holds_lists(&mut self) -> bool {
        let start = self.rest;
        self.skip_between_rows();
        // In `[#, .]` the sign is a value, and no comment.
        let is_nested = starts_list(self.rest) && !start.starts_with('#');
        if !is_nested {
            self.rest = start;
        }
        is_nested
    }

    fn value(&mut self) -> Option<&'a str> {
        let length = match self.rest.chars().next()? {
            quote @ ('"' | '\'') => {
                let mut is_escaped = false;
                let end = self.rest[1..].find(|next| {
                    let ends = next == '\n' || (next == quote && !is_escaped);
                    is_escaped = next == '\\' && !is_escaped;
                    ends
                })?;
                self.rest[1 + end..].starts_with(quote).then_some(end + 2)?
            }
            _ => self.rest.find(|next| " \t\n,;[](){}".contains(next)).filter(|&end| end > 0)?,
        };
        let (value, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(value)
    }

    fn take(&mut self, sign: char) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// Skips separators, and comments where they cannot be values. Gives the first separators.
    fn skip_gap(&mut self, has_comments: bool) -> &'a str {
        let start = self.rest;
        self.rest = self.rest.trim_start_matches([' ', '\t', '\n', ',', ';']);
        let gap = &start[..start.len() - self.rest.len()];
        if has_comments && self.skip_comment() {
            self.skip_between_rows();
            return "\n";
        }
        gap
    }

    fn skip_between_rows(&mut self) {
        loop {
            self.skip_gap(false);
            if !self.skip_comment() {
                return;
            }
        }
    }

    fn skip_comment(&mut self) -> bool {
        let is_comment = self.rest.starts_with("# ") || self.rest.starts_with("//");
        if is_comment {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
        is_comment
    }

    /// Moves to a list that follows on this line or the next.
    fn reach_next_row(&mut self) -> bool {
        let padding = [' ', '\t', ',', ';'];
        let mut ahead = Reader { rest: self.rest.trim_start_matches(padding), rows: Vec::new() };
        ahead.skip_comment();
        ahead.take('\n');
        let next = ahead.rest.trim_start_matches(padding);
        if starts_list(next) {
            self.rest = next;
        }
        starts_list(next)
    }

    /// Skips what closes a declaration.
    fn finish_statement(&mut self) {
        if let Some(rest) = self.rest.trim_start().strip_prefix('}') {
            self.rest = rest;
        }
        self.rest = self.rest.trim_start_matches([')', ',', ';']);
    }
}
