//! The paint of pieces and regions, shared by the terminal and SVG.

use crate::answer::Layout;
use crate::problem::Colour;

/// A colour as one of a terminal's 256, and as CSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paint {
    pub ansi: u8,
    pub css: &'static str,
    /// Whether dark writing shows on it better than light.
    pub light: bool,
}

const fn paint(ansi: u8, css: &'static str, light: bool) -> Paint {
    Paint { ansi, css, light }
}

const BLACK: Paint = paint(16, "#1c1c1c", false);

pub(crate) const PIECE_PAINTS: usize = 12;

const PIECES: [(&str, Paint); PIECE_PAINTS] = [
    ("white", paint(231, "#ffffff", true)),
    ("black", BLACK),
    ("red", paint(124, "#c62828", false)),
    ("blue", paint(19, "#1e50c8", false)),
    ("green", paint(22, "#237a32", false)),
    ("yellow", paint(226, "#ffd91a", true)),
    ("purple", paint(90, "#7b2fa3", false)),
    ("orange", paint(202, "#f58220", true)),
    ("cyan", paint(51, "#4dd8e6", true)),
    ("pink", paint(200, "#f78fc3", true)),
    ("brown", paint(52, "#6d4226", false)),
    ("grey", paint(239, "#6b6b6b", false)),
];

pub(crate) const REGION_COUNT: u32 = 12;

/// None is grey, which is the paint of a blocked cell.
const REGIONS: [Paint; REGION_COUNT as usize] = [
    paint(174, "#f6b8b0", true),
    paint(110, "#b3d1f2", true),
    paint(108, "#bfe3b4", true),
    paint(179, "#fbe3a0", true),
    paint(140, "#d5c0ec", true),
    paint(73, "#aee3df", true),
    paint(173, "#fac9a0", true),
    paint(116, "#c9ecfa", true),
    paint(143, "#dde69c", true),
    paint(175, "#f7c6e0", true),
    paint(104, "#bcc0f0", true),
    paint(138, "#dcc6b0", true),
];

pub(crate) fn region(region: u32) -> Paint {
    REGIONS[region as usize % REGIONS.len()]
}

/// From cream through orange to dark red, as the intensity goes from 0 to 1.
pub(crate) fn heat(intensity: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [[255.0, 251.0, 235.0], [250.0, 170.0, 80.0], [165.0, 20.0, 30.0]];
    let (from, way) =
        if intensity < 0.5 { (0, 2.0 * intensity) } else { (1, 2.0 * intensity - 1.0) };
    let [red, green, blue] =
        [0, 1, 2].map(|it| (STOPS[from][it] * (1.0 - way) + STOPS[from + 1][it] * way) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// One for each kind. A colour named after a paint gets it, and the others take what is left.
pub(crate) fn kinds(layout: &Layout) -> Vec<Paint> {
    let is_named = |name| layout.colours.iter().any(|c| c.name() == Some(name));
    // White and black come first, for two sides. More colours than that begin with red.
    let skipped = if layout.colours.len() > 2 { 2 } else { 0 };
    let mut spare = PIECES.iter().filter(|(name, _)| !is_named(name)).cycle().skip(skipped);
    let choose = |colour: &Colour| {
        let named = PIECES.iter().find(|(name, _)| colour.name() == Some(name));
        named.or_else(|| spare.next()).map_or(BLACK, |found| found.1)
    };
    let paints: Vec<_> = layout.colours.iter().map(choose).collect();
    let kinds = layout.kinds.iter();
    kinds.map(|kind| kind.colour.map_or(BLACK, |colour| paints[colour])).collect()
}
