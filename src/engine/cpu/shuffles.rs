//! Tables for the processors that pack by shuffling bytes.

/// For each set of 8 elements to keep, the shuffle that moves them to the front.
pub(super) static PACKINGS: [[u8; 16]; 256] = {
    let mut packings = [[0; 16]; 256];
    let mut set = 0;
    while set < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 8 {
            packings[set][2 * to] = 2 * from;
            packings[set][2 * to + 1] = 2 * from + 1;
            to += set >> from & 1;
            from += 1;
        }
        set += 1;
    }
    packings
};
