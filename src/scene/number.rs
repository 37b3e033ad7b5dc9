//! The one way from text to a float. `str::parse` would add 9 kB of tables to the download.

use lexical_parse_float::FromLexical;

/// The nearest `f64`, if the text is a finite number.
pub(crate) fn parse_finite(text: &str) -> Option<f64> {
    f64::from_lexical(text.as_bytes()).ok().filter(|number| number.is_finite())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn it_agrees_with_the_standard_library_to_the_bit() {
        let odd =
            ["", ".", "-", "e5", "1e", "1.", ".5", "+1", "-0", "007", "1E+3", " 1", "1_0", "inf", "NaN"];
        let extreme = ["1e999", "1e-999", "5e-324", "9007199254740993", "9007199254740993.00000000000000001"];
        let mut texts: Vec<String> = odd.iter().chain(&extreme).map(|&text| text.into()).collect();
        let mut random = crate::density::seeded(1);
        for _ in 0..20_000 {
            let (any, small) = (f64::from_bits(random.random()), random.random_range(-50.0..50.0_f32));
            texts.extend([format!("{any:?}"), format!("{any:.25e}"), format!("{small}")]);
        }
        for text in texts {
            let expected = text.parse::<f64>().ok().filter(|number| number.is_finite());
            assert_eq!(parse_finite(&text).map(f64::to_bits), expected.map(f64::to_bits), "{text}");
        }
    }
}
