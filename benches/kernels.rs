//! Each strategy on a problem that suits it, on one thread: `cargo bench`.

use criterion::{Criterion, criterion_group, criterion_main};
use qsolve::{Model, Options, Strategy};

const TWO_COLOURS: &str =
    "board 11; colours 2; place 11 queens of each colour; ignore attacks between colours";
const HEAVIEST: &str = "board 16; place 16 queens; maximize (row * row * 31 + col * 17) * col % 97";
const DOMINATION: &str = "board 8; place any queens; ignore attacks; cover; minimize queens";

/// A name, the strategy and the statements.
const KERNELS: [(&str, Strategy, &str); 17] = [
    ("brute/6 queens", Strategy::Brute, "board 6; place 6 queens"),
    ("links/11 queens", Strategy::Links, "board 11; place 11 queens"),
    ("links/find 200 queens", Strategy::Links, "board 200; place 200 queens; find"),
    ("bits/13 queens", Strategy::Bits, "board 13; place 13 queens"),
    (
        "bits/13 queens among holes",
        Strategy::Bits,
        "board 13; block where (row * row + 3 * col) % 11 == 0; place 13 queens",
    ),
    ("bits/14 amazons", Strategy::Bits, "board 14; place 14 amazons"),
    ("bits/4 queens on 12x12", Strategy::Bits, "board 12; place 4 queens"),
    ("bits/9 queens on 12x12", Strategy::Bits, "board 12; place 9 queens"),
    ("sweep/14 rooks", Strategy::Sweep, "board 14; place 14 rooks"),
    ("sweep/any kings on 14x14", Strategy::Sweep, "board 14; place any kings"),
    ("sweep/8 knights", Strategy::Sweep, "board 8; place 8 knights"),
    ("auto/11 + 11 queens", Strategy::Auto, TWO_COLOURS),
    ("auto/heaviest 16 queens", Strategy::Auto, HEAVIEST),
    ("auto/most queens", Strategy::Auto, "board 100; place any queens; maximize queens"),
    ("auto/domination", Strategy::Auto, DOMINATION),
    // These are settled as they are compiled, so they time the compiler.
    ("compile/8x8", Strategy::Auto, "board 8; place 9 queens"),
    ("compile/500x500", Strategy::Auto, "board 500; place 501 queens"),
];

fn kernels(criterion: &mut Criterion) {
    for (name, strategy, statements) in KERNELS {
        let model = Model::parse(&statements.replace(';', "\n"));
        let case = model.and_then(|model| model.case()).expect(name);
        let options = Options::new().strategy(strategy).threads(1);
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| case.solve(case.goal(), &options).expect(name));
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = kernels
}
criterion_main!(benches);
