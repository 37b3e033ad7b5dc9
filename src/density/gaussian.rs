//! The Gaussian blur of an interval, which every shape's density is made from.
//!
//! With Φ the normal distribution function, an interval of length ℓ blurred by σ has the density
//! (Φ((u + ℓ/2)/σ) − Φ((u − ℓ/2)/σ)) / ℓ.

use std::f64::consts::FRAC_1_SQRT_2;

/// log √(2π)
pub(super) const LOG_ROOT_TAU: f64 = 0.918_938_533_204_672_8;

/// 1 − Φ(z)
pub(super) fn upper_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z * FRAC_1_SQRT_2)
}

/// The log-density at `u` of Uniform(−length/2, length/2) plus Gaussian noise of sd `blur`.
pub(super) fn log_blurred_interval(u: f64, length: f64, blur: f64) -> f64 {
    // Far shorter than its blur, an interval is a point, and the difference below would be all rounding.
    if length < 1e-5 * blur {
        return -0.5 * (u / blur).powi(2) - blur.ln() - LOG_ROOT_TAU;
    }
    let (near, far) = ((u.abs() - length / 2.0) / blur, (u.abs() + length / 2.0) / blur);
    if near < 30.0 {
        return ((upper_tail(near) - upper_tail(far)) / length).ln();
    }
    // The tails underflow here, so use Mills' ratio.
    let log_tail = |z: f64| -0.5 * z * z - LOG_ROOT_TAU + ((1.0 - 1.0 / (z * z) + 3.0 / z.powi(4)) / z).ln();
    log_tail(near) + (-(log_tail(far) - log_tail(near)).exp_m1() / length).ln()
}
