//! Shards of one problem add up only if they cut it alike, on any machine and with any version.

use crate::support::Scratch;

/// The checksum that the released versions give to the cut of each problem into five shards. There
/// is a problem for each way to cut. Never change a number here.
const RELEASED: &[(u64, &str)] = &[
    (258636568997813, "board 10; place 10 queens"),
    (156705218412288, "board 9; place 9 queens; count distinct"),
    (230199147619731, "board 14; place 14 queens; block at c2"),
    (66922091647168, "board 8 x 9; place 6 knights"),
    (134812476575775, "board 13; place any kings"),
    (236137167765941, "board 9; place 12 bishops"),
    (236137167765941, "board 24; place 24 rooks; block where row == col"),
    (
        83249416887151,
        "board 9; colours 2; place 9 queens of each colour; ignore attacks between colours",
    ),
    (
        255513040941814,
        "board 7; place 8 queens; place 1 stone; shield stones; ignore attacks between queens \
         and stones",
    ),
    (210499580124859, "board 10; place any dominoes; cover"),
    (172348955072844, "board 3 x 20; place any pentominoes; cover; require 1 pentomino per shape"),
    (
        222657796314502,
        "board 12; place 12 queens; maximize (7 * row * row + 3 * col * row + col * col * \
         col) % 47",
    ),
    (
        64667808577314,
        "board 5; colours black, white; ignore attacks within colours; place any queens of \
         each colour; require as many black as white; maximize white",
    ),
    (
        160845114759776,
        "board 6; place any kings; ignore attacks; require 1 pieces attacking each pieces",
    ),
    (159599387289690, "board 6; place any kings; count by kings"),
    (77586712026125, "board 5; place 3 grasshoppers"),
    (37384420041836, "board 4 x 5; place any grasshoppers"),
    (53458366637306, "board 96; place 1 stone"),
];

fn cut_of(name: &str, problem: &str) -> u64 {
    let result = Scratch::new().file(name, problem).run(&[name, "--shard", "2/5"]).answer();
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    result["body"]["cases"][0]["tally"]["cut"].as_u64().unwrap()
}

#[test]
fn problems_are_cut_as_the_released_versions_cut_them() {
    for &(cut, problem) in RELEASED {
        assert_eq!(cut_of("p.q", &problem.replace("; ", "\n")), cut, "{problem}");
    }
}

/// Langford's problem for 8 pairs comes without its symmetry, which the engine has to find.
#[test]
fn a_matrix_from_a_file_is_cut_as_the_released_versions_cut_it() {
    let names = (1..=8).map(|digit| format!("d{digit} "));
    let mut matrix: String = names.chain((0..16).map(|slot| format!("s{slot} "))).collect();
    for digit in 1..=8 {
        for slot in 0..15 - digit {
            matrix += &format!("\nd{digit} s{slot} s{}", slot + digit + 1);
        }
    }
    assert_eq!(cut_of("p.dlx", &matrix), 57957064424473);
}
