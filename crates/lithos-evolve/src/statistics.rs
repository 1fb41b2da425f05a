//! Summaries of repeated trials.

/// Wilson's 95% confidence interval for a rate, from at least one trial.
pub fn wilson_interval(successes: u64, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let (successes, trials) = (successes as f64, trials as f64);
    let middle = successes + Z * Z / 2.0;
    let reach = Z * (successes * (trials - successes) / trials + Z * Z / 4.0).sqrt();
    [middle - reach, middle + reach].map(|bound| (bound / (trials + Z * Z)).clamp(0.0, 1.0))
}

/// The lower quartile, median and upper quartile of at least one value, by linear interpolation.
pub fn quartiles(values: &mut [f64]) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [0.25, 0.5, 0.75].map(|share| {
        let place = share * (values.len() - 1) as f64;
        let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
        below + (above - below) * place.fract()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_closed_form() {
        let percent =
            |wins, games| wilson_interval(wins, games).map(|p| (p * 1000.0).round() / 10.0);
        assert_eq!(percent(0, 100), [0.0, 3.7]);
        assert_eq!(percent(50, 100), [40.4, 59.6]);
        assert_eq!(percent(1, 1), [20.7, 100.0]);
    }

    #[test]
    fn quartiles_interpolate() {
        assert_eq!(quartiles(&mut [7.0]), [7.0; 3]);
        assert_eq!(quartiles(&mut [4.0, 1.0, 3.0, 2.0]), [1.75, 2.5, 3.25]);
    }
}
