//! Finds the step to which a column was rounded, in one pass: sorting a million values would stall the page.

/// Fine enough that neighbouring values of any step worth finding fall into different bins.
const BINS: usize = 1024;

/// The step between the values that recur, if nearly all do. `shares` run from 0 to 1.
pub(super) fn step(shares: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = shares.len();
    // Each bin elects its commonest value (Boyer and Moore), so that a few strays do not hide the rounding.
    let mut bins = vec![(0.0, 0); BINS + 1];
    for share in shares {
        let (value, lead) = &mut bins[(share * BINS as f64).round() as usize];
        if *lead == 0 {
            *value = share;
        }
        *lead = if (*value - share).abs() < 1e-6 { *lead + 1 } else { *lead - 1 };
    }
    let most: usize = bins.iter().map(|bin| bin.1).max()?;
    bins.retain(|&(_, lead)| lead >= 2.max(most / 100));
    // Two values are two categories rather than a scale.
    if bins.len() < 3 || 10 * bins.iter().map(|bin| bin.1).sum::<usize>() < 9 * count {
        return None;
    }
    let mut gaps: Vec<f64> = bins.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    // The mean of the single steps, since sixtieths written as decimals are not evenly spaced.
    let least = gaps.iter().copied().fold(1.0, f64::min);
    gaps.retain(|&gap| gap < 1.5 * least);
    Some(gaps.iter().sum::<f64>() / gaps.len() as f64)
}
