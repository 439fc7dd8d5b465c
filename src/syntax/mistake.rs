//! What to say when a statement does not parse.

use pest::error::{ErrorVariant, InputLocation};

use super::lacks::{lacking, lacking_as, no_function};
use super::split::{STATEMENTS, first_token, statement_of};
use super::{Rule, is_reserved};
use crate::text::{Error, ErrorKind, Source, Span, quote};

/// What to call a missing part. Of those that would fit, the first is the one to ask for.
const WANTED: &[(Rule, &str)] = &[
    (Rule::amount, "an amount, such as `8`, `at least 2` or `any`"),
    (Rule::symmetry, "a symmetry, such as `half turn`, `flips` or `(col, row)`"),
    (Rule::target, "`cell`, `empty cell` or the name of a piece"),
    (Rule::kw_colours, "a piece, a colour, `colours` or `types`"),
    (Rule::group, "the name of a piece"),
    (Rule::item, "a name for what the data holds"),
    (Rule::range, "a name and its range, such as `i in 1..n`"),
    (Rule::moves, "a move, such as `leap(1, 2)` or `rook`"),
    (Rule::movement, "a move, such as `leap(1, 2)` or `rook`"),
    (Rule::cell, "a cell, such as `(2, 3)` or `d4`"),
    (Rule::cells, "`at` or `where`"),
    (Rule::key, "a key, such as `row`"),
    (Rule::kw_labels, "`labels` or characters in quotes"),
    (Rule::expr, "a value"),
    (Rule::number, "a value"),
    (Rule::arithmetic, "the number of a colour"),
    (Rule::kw_in, "`in`"),
    (Rule::kw_to, "`to` and an amount"),
    (Rule::kw_a, "`a loop` or `a path`"),
    (Rule::kw_loop, "`loop` or `path`"),
    (Rule::kw_by, "`by`"),
    (Rule::kw_under, "`under`"),
    (Rule::kw_turn, "`turn`"),
    (Rule::kw_cell, "`cell`"),
    (Rule::equals, "`=`"),
    (Rule::close, "`)`"),
    (Rule::close_square, "`]`"),
    (Rule::close_brace, "`,` or `}`"),
    (Rule::open_brace, "`{`"),
    (Rule::braces, "`{`"),
    (Rule::comma, "`,`"),
    (Rule::open, "`(`"),
    (Rule::text, "text in double quotes"),
    (Rule::origin, "0 or 1"),
    (Rule::kw_least, "`least` or `most`"),
    (Rule::dots, "`..`"),
    (Rule::kw_and, "`and`"),
    (Rule::kw_as, "`as`"),
    (Rule::kw_attacks, "`attacks`"),
    (Rule::kw_cells, "`cells`"),
    (Rule::kw_colour, "`colour`"),
    (Rule::kw_each, "`each`"),
    (Rule::kw_if, "`if`"),
    (Rule::kw_many, "`many`"),
    (Rule::open_square, "`[`"),
    (Rule::name, "a name"),
];

/// Words that start a clause, and a better example for a mistake after them than the statement's.
const CLAUSES: [(&str, &str); 8] = [
    ("for", "block at (i, i) for i in 1..4"),
    ("around", "require 2 stones around each cell by king"),
    ("attacking", "require 1 queen attacking each empty cell"),
    ("attacked", "require 1 queen attacked by each queen"),
    ("hop", "piece flea = hop(rook)"),
    ("over", "piece gun = over(rook)"),
    ("mod", "count by kings mod 1000"),
    ("of", "place 8 queens of each colour"),
];

/// Signs that other languages have, and what to write here.
const FOREIGN_SIGNS: [(&str, &str); 12] = [
    ("=<", "write `<=`"),
    ("=>", "write `>=`"),
    ("=", "write `==` to compare"),
    ("&", "write `and`"),
    ("|", "write `or`"),
    ("!", "write `not`, or `!=` to compare"),
    ("*", "a power is written `a ^ b`"),
    ("?", "there is no `a ? b : c`; a comparison is 1 or 0, as in `3 * (row == 1)`"),
    ("//", "a comment starts with `#`, and `/` divides and rounds down"),
    (";", "put each statement on a line of its own, with no `;`"),
    ("'", "text goes in double quotes"),
    ("[", "an entry of a grid is written `g[r, c]`"),
];

/// A statement starts with `first`, which is no keyword.
pub(super) fn no_statement(source: &Source, first: Span) -> Error {
    let word = source.slice(first);
    let rest = source.text()[first.end..].trim_start_matches(' ');
    let asks_for = if word.eq_ignore_ascii_case("if") { "then" } else { &word.to_lowercase() };
    if let Some(error) = lacking_as(asks_for, source, first).filter(|_| !rest.starts_with('=')) {
        return error;
    }
    let message = format!("a statement cannot start with {}", quote(word));
    let error = source.error(ErrorKind::Syntax, first, message);
    let is_operator = |token: &str| "+-*/%,".contains(token) || matches!(token, "and" | "or");
    let word = word.to_lowercase();
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        error.with_hint("this looks like data; the `.q` file comes first, and the data after it")
    } else if word == "/" && rest.starts_with(['/', '*']) {
        error.with_hint("a comment starts with `#`")
    } else if is_operator(&word) {
        error.with_hint("to continue a statement, end the line before with this sign")
    } else if word == "for" {
        error.with_hint("`for` follows its statement on one line: `block at (i, i) for i in 1..4`")
    } else if matches!(word.as_str(), "at" | "where" | "per" | "of") {
        error.with_hint("join this to the line before")
    } else if rest.starts_with('=') {
        error.with_hint("define a number as in `let n = 8`")
    } else {
        error.suggest(&word, STATEMENTS.map(|(keyword, _)| keyword))
    }
}

/// The grammar gave up on a statement.
pub(super) fn explain(source: &Source, statement: Span, error: &pest::error::Error<Rule>) -> Error {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return source.error(ErrorKind::TooLarge, statement, "this statement nests too deep");
    };
    let (before, after) = source.slice(statement).split_at(offset);
    Mistake {
        source,
        statement: source.slice(statement),
        before,
        after,
        found: first_token(after),
        fits: positives,
    }
    .error()
}

struct Mistake<'a> {
    source: &'a Source,
    statement: &'a str,
    before: &'a str,
    after: &'a str,
    /// The first token of `after`; empty at the end of the statement.
    found: &'a str,
    /// The rules that could have come next.
    fits: &'a [Rule],
}

impl Mistake<'_> {
    fn error(&self) -> Error {
        let span = self.source.span_of(self.found);
        if let Some(error) = self.lack(span) {
            return error;
        }
        let error = self.source.error(ErrorKind::Syntax, span, self.message());
        if let Some(hint) = self.particular_hint() {
            return error.with_hint(hint);
        }
        let example = self.clause_example().unwrap_or(self.keyword_and_example().1);
        let rules: Vec<_> = self.fits.iter().map(|rule| format!("{rule:?}")).collect();
        let mut keywords: Vec<_> = rules.iter().filter_map(|it| it.strip_prefix("kw_")).collect();
        if self.fits.contains(&Rule::cells) {
            keywords.extend(["at", "where"]);
        }
        let openers = [
            (Rule::under, "under"),
            (Rule::modulus, "mod"),
            (Rule::freedom, "unflipped"),
            (Rule::freedom, "unturned"),
            (Rule::symmetry, "turns"),
            (Rule::symmetry, "flips"),
            (Rule::symmetry, "shifts"),
        ];
        keywords.extend(openers.iter().filter(|it| self.fits.contains(&it.0)).map(|it| it.1));
        error
            .with_hint(format!("for example: `{example}`"))
            .suggest(&self.previous_word(), self.after_group().iter().copied())
            .suggest(&self.found.to_lowercase(), keywords)
    }

    /// The refusal, if what was found asks for something that the language lacks.
    fn lack(&self, span: Span) -> Option<Error> {
        let (keyword, _) = self.keyword_and_example();
        let is_call = self.after[self.found.len()..].starts_with('(');
        let is_word = self.found.starts_with(char::is_alphabetic);
        match self.found.to_lowercase().as_str() {
            "x" | "×" if keyword == "board" && self.fits.contains(&Rule::EOI) => {
                lacking_as("cube", self.source, span)
            }
            _ if keyword == "board" && self.fits.contains(&Rule::EOI) => {
                let before = || lacking_as(&self.previous_word(), self.source, span);
                lacking(self.source, span).or_else(before)
            }
            _ if keyword == "connect" => None,
            "if" if keyword != "input" => lacking_as("then", self.source, span),
            _ if is_call && is_word && self.fits.contains(&Rule::expr) => {
                Some(no_function(self.source, span))
            }
            "attacks" | "attacked" | "distinct" | "else" if keyword != "require" => None,
            "attacked" => None,
            "of" => lacking_as(&self.previous_word(), self.source, span),
            _ => lacking(self.source, span),
        }
    }

    fn previous_word(&self) -> String {
        let word = self.before.split_whitespace().next_back();
        word.unwrap_or_default().to_lowercase()
    }

    /// The keywords that may follow a group, if one has just ended. Misspelt, they read as names.
    fn after_group(&self) -> &'static [&'static str] {
        if self.fits.contains(&Rule::cells) {
            &["where", "per", "attacking", "around"]
        } else {
            &[]
        }
    }

    fn clause_example(&self) -> Option<&'static str> {
        let (keyword, _) = self.keyword_and_example();
        let suits =
            |&(clause, example): &(&str, &str)| clause == "for" || example.starts_with(keyword);
        let words = self.before.split(|it: char| !it.is_alphanumeric()).rev();
        let mut clauses =
            words.flat_map(|word| CLAUSES.into_iter().find(|it| word.eq_ignore_ascii_case(it.0)));
        clauses.find(suits).map(|(_, example)| example)
    }

    fn keyword_and_example(&self) -> (&'static str, &'static str) {
        statement_of(first_token(self.statement)).unwrap_or_default()
    }

    fn message(&self) -> String {
        let found = quote(self.found);
        let wanted = WANTED.iter().find(|(rule, _)| self.fits.contains(rule));
        match wanted.filter(|_| !self.fits.contains(&Rule::EOI)) {
            Some((Rule::name | Rule::item | Rule::range, _)) if is_reserved(self.found) => {
                format!("{found} is a reserved word, so it cannot be a name")
            }
            Some((_, wanted)) if self.found.is_empty() => {
                format!("the statement ends too soon: expected {wanted}")
            }
            Some((_, wanted)) => format!("expected {wanted}, but found {found}"),
            None => {
                let (keyword, _) = self.keyword_and_example();
                format!("{found} does not belong here in this `{keyword}` statement")
            }
        }
    }

    /// As in `require 3 col * stones`.
    fn multiplies_a_group(&self) -> bool {
        let next = self.after[self.found.len()..].trim_start();
        (self.fits.contains(&Rule::group) && next.starts_with('*'))
            || (self.fits.contains(&Rule::kw_per) && self.found == "*")
    }

    fn particular_hint(&self) -> Option<&'static str> {
        let after_value = self.fits.contains(&Rule::comparison);
        let after_digit = self.before.ends_with(|last: char| last.is_ascii_digit());
        let (keyword, _) = self.keyword_and_example();
        let is_number = self.found.starts_with(|first: char| first.is_ascii_digit());
        let names_start = ["from", "starting", "between"].contains(&&*self.found.to_lowercase());
        if keyword == "require" && self.multiplies_a_group() {
            Some("to add up a value for each piece, write `sum col to 3 per row`")
        } else if keyword == "fix" && is_number && self.fits.contains(&Rule::group) {
            Some(
                "`fix` takes no amount: write `fix stone at d4`, or `fix stone of colour 1 at d4` for a digit",
            )
        } else if keyword == "forbid"
            && self.previous_word().parse::<u64>().is_ok()
            && self.before.split_whitespace().count() == 2
        {
            Some(
                "`forbid` takes a condition; to bound a number, write `require at most 1 stone per row`",
            )
        } else if keyword == "connect" && names_start {
            Some("name the ends, as in `connect stones as a path ending at a1, h8`")
        } else if self.found == "." && after_digit {
            Some("numbers are integers; a range is written `2..5`")
        } else if after_value && self.fits.contains(&Rule::group) && !after_digit {
            Some("an amount comes before the piece, as in `8 queens` or `any queens`")
        } else if self.found.eq_ignore_ascii_case("each") && self.previous_word() == "attacked" {
            Some("write `attacked by each`")
        } else if self.fits.contains(&Rule::EOI) && statement_of(self.found).is_some() {
            Some("put each statement on a line of its own")
        } else {
            let mut signs = FOREIGN_SIGNS.into_iter();
            let (sign, hint) = signs.find(|(sign, _)| self.after.starts_with(sign))?;
            let in_expression = after_value
                || matches!(sign, "//" | ";" | "'" | "!")
                || (sign == "*" && self.before.ends_with('*'));
            in_expression.then_some(hint)
        }
    }
}
