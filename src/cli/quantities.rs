//! Times and shares of the work, in words.

use std::time::Duration;

pub(super) fn duration(time: Duration) -> String {
    let seconds = time.as_secs();
    match seconds {
        0 => format!("{:.1} ms", time.as_secs_f64() * 1e3),
        1..60 => format!("{:.2} s", time.as_secs_f64()),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

/// A share of the work that is neither none nor all of it, such as "37%".
pub(super) fn percent(share: f64) -> String {
    match share * 100.0 {
        ..0.01 => "under 0.01%".to_owned(),
        percent @ ..1.0 => format!("about {percent:.2}%"),
        percent => format!("about {:.0}%", percent.min(99.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_easy_to_read() {
        assert_eq!([1e-9, 0.005, 0.999].map(percent), ["under 0.01%", "about 0.50%", "about 99%"]);
        let times = [12, 1500, 61_000, 7_380_000].map(|ms| duration(Duration::from_millis(ms)));
        assert_eq!(times, ["12.0 ms", "1.50 s", "1 min 1 s", "2 h 3 min"]);
    }
}
