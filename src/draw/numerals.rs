//! Numbers as a picture or a panel writes them.

/// 10⁻⁶, say. Powers near zero are written out.
pub fn power_of_ten(power: i32) -> String {
    if (-3..=3).contains(&power) {
        return format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power));
    }
    let raised = |sign: char| sign.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    "10".chars().chain(power.to_string().chars().map(|sign| raised(sign).unwrap_or('⁻'))).collect()
}

/// To two significant digits, with a power of ten if it is very large or small. NaN, for a value not yet known, is “…”.
pub fn rounded(value: f64) -> String {
    if !value.is_normal() {
        return if value.is_nan() {
            "…"
        } else if value.is_infinite() {
            "∞"
        } else {
            "0"
        }
        .into();
    }
    // 9.96 rounds into the next decade.
    let power = (value.abs() / 0.995).log10().floor() as i32;
    let text = match (power, format!("{:.1}", value / 10_f64.powi(power))) {
        (-3..=3, _) => format!("{value:.*}", (1 - power).max(0) as usize),
        (_, lead) if lead == "1.0" => power_of_ten(power),
        (_, lead) => format!("{lead} × {}", power_of_ten(power)),
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_two_digits() {
        let values = [0.0, 0.0312, 0.999, -1.57, 284.0, 3.9e-6, 9.99e9, 1e-7, f64::NAN];
        let wanted = ["0", "0.031", "1.0", "−1.6", "284", "3.9 × 10⁻⁶", "10¹⁰", "10⁻⁷", "…"];
        assert_eq!(values.map(super::rounded), wanted);
    }
}
