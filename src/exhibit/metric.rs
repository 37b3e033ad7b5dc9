//! The numbers that an exhibit reports.

use crate::draw::rounded;

#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub label: String,
    /// NaN if it is not known yet, or not a number at all.
    pub value: f64,
    /// The value as a person reads it.
    pub reading: String,
    /// The trial that a click on it takes to the playground.
    pub trial: Option<usize>,
    /// Whether the panel keeps it under Details, as it does a check on the arithmetic.
    pub is_detail: bool,
}

impl Metric {
    pub fn new(label: impl Into<String>, value: f64) -> Self {
        Self::worded(label, value, rounded(value))
    }

    /// A KL, to as many places as are worth reading.
    pub fn nats(label: impl Into<String>, kl: f64) -> Self {
        Self::worded(label, kl, if kl >= 100.0 { "> 100".into() } else { format!("{kl:.3}") })
    }

    pub fn count(label: impl Into<String>, count: usize) -> Self {
        Self::worded(label, count as f64, count.to_string())
    }

    /// The same number, kept under Details.
    pub fn detail(self) -> Self {
        Self { is_detail: true, ..self }
    }

    fn worded(label: impl Into<String>, value: f64, reading: impl Into<String>) -> Self {
        Self { label: label.into(), value, reading: reading.into(), trial: None, is_detail: false }
    }
}

/// 16000 as "16,000".
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// "1 shape", or "2 shapes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
