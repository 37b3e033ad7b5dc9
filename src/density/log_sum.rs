//! Sums densities by their logarithms, log Σ exp(tᵢ) = m + log Σ exp(tᵢ − m), where m is the largest term so far.

/// A term this far below the largest, in nats, changes a sum by less than 2·10⁻⁹.
pub(super) const NEGLIGIBLE: f64 = 20.0;

pub(super) struct LogSum {
    pub largest: f64,
    scaled: f64,
}

impl Default for LogSum {
    fn default() -> Self {
        Self { largest: f64::MIN, scaled: 0.0 }
    }
}

impl LogSum {
    pub fn add(&mut self, term: f64) {
        if term > self.largest {
            self.scaled = self.scaled * (self.largest - term).exp() + 1.0;
            self.largest = term;
        } else {
            self.scaled += (term - self.largest).exp();
        }
    }

    pub fn total(&self) -> f64 {
        self.largest + self.scaled.ln()
    }
}
