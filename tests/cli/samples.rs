//! Small problems that the tests of the command share.

use crate::support::Scratch;

const FILES: [(&str, &str); 14] = [
    ("queens.q", "let n = 8\nboard n x n\nplace n queens\n"),
    ("rooks.q", "let r = 2\nlet c = 2\nboard r x c\nplace 2 rooks\n"),
    ("kings.q", "let n = 6\nboard n\nplace any kings\n"),
    ("sizes.q", "input repeat { n }\nboard n\nplace n queens\ndata { 4 6 }\n"),
    ("bare.q", "input n\nboard n\nplace n queens\n"),
    (
        "two.q",
        "let n = 4\nboard n\ncolours black, white\nplace n queens of each colour\n\
         ignore attacks between colours\n",
    ),
    (
        "heavy.q",
        "let n = 5\nboard n\nplace n queens\nmaximize (row * row * 7 + col * 5) * (col + row) % 31 - 4\n",
    ),
    ("guards.q", "let n = 4\nboard n\nplace any queens\nignore attacks\ncover\nminimize pieces\n"),
    (
        "yard.q",
        "board {\n..#.\nx...\n..x.\n}\npiece guard = king\nplace 2 rooks\nplace 1 guard\n\
         fix guard at d3\nfind all\n",
    ),
    (
        "regions.q",
        "grid region {\nAABB\nACBB\nCCCD\nCDDD\n}\nboard region\ncolours red, green, blue\n\
         place 1 red king\nplace 1 green king\nplace 2 blue kings\n\
         require 1 piece per row, col, region\nfix red king at c1\nfix green king at d3\nfind\n",
    ),
    (
        "armies.q",
        "let n = 4\nboard n\ncolours white, black\nplace any queens of each colour\n\
         ignore attacks within colours\nrequire as many white as black\n",
    ),
    ("pairs.dlx", "a b | s\na s:1\nb s:1\nb s:2\na b\n"),
    ("costs.dlx", "a b c\na b |4\nc |1\na |2\nb  c |2\nb |9\n"),
    ("cases.txt", "4 3 1\n"),
];

pub fn samples() -> Scratch {
    let add = |scratch: Scratch, (name, text)| scratch.file(name, text);
    FILES.into_iter().fold(Scratch::new(), add)
}
