//! Reverse differentiation of one layer, written out on SIMD lanes.

use super::Settings;
use super::weights::Filler;
use crate::flow::family::{Pull, Transformer, with_transformer};
use crate::flow::{Coupling, Jacobian, Lane, Layer, Linear, Place, Quad, Table, read, splat, unroll};

/// The batch goes down and up the stack in blocks of this many quads, so that the tapes stay in cache.
pub const BLOCK: usize = 16;

/// One coordinate of a block of samples, or the objective's derivatives by it.
pub type Column = [Quad; BLOCK];

/// How much each sample's log-determinant, and half its squared movement, count in the objective.
#[derive(Clone, Copy)]
pub struct Stakes {
    pub log_det: Quad,
    pub movement: Quad,
}

/// Records samples on their way through a layer to the base, and then sums the layer's gradient.
pub trait Tape {
    /// Begins a step, with the gradient of the penalties on the layer's own weights.
    fn open(&mut self, layer: &Layer, settings: &Settings);
    fn descend(&mut self, layer: &Layer, points: [&mut Column; 2], log_det: &mut Quad);
    /// Carries the derivatives by x and y back up through the block that descended last.
    fn ascend(&mut self, pulls: [&mut Column; 2], stakes: Stakes);
    fn close(&self, layer: &Layer, gradient: &mut Filler);
}

/// A swap needs no tape: it only renames the columns.
pub fn tape_for(layer: &Layer) -> Option<Box<dyn Tape>> {
    match layer {
        Layer::Coupling(coupling) => {
            Some(with_transformer!(coupling.family(), T => Box::new(CouplingTape::<T, _>::new(coupling))))
        }
        Layer::Rotation { .. } | Layer::Linear(_) => Some(Box::<LinearTape>::default()),
        Layer::Swap | Layer::Exact(_) => None,
    }
}

/// What the backward pass needs to know of four samples' way through one coupling.
struct Passage<T: Transformer<N>, const N: usize> {
    place: Place,
    raw: [Quad; N],
    rises: [Quad; N],
    curve: T::Curve<Quad>,
    /// y before, and how far it moved.
    y: [Quad; 2],
}

struct CouplingTape<T: Transformer<N>, const N: usize> {
    passages: [Passage<T, N>; BLOCK],
    deposits: Vec<Table>,
    /// For a triangular family: the map of x, its parameters and their gradient, and the way that x went.
    x_curve: T::Curve<Quad>,
    constants: [Quad; N],
    by_constants: [Quad; N],
    xs: [[Quad; 2]; BLOCK],
}

impl<T: Transformer<N>, const N: usize> CouplingTape<T, N> {
    fn new(coupling: &Coupling) -> Self {
        let (zeros, y) = ([Quad::ZERO; N], [Quad::ZERO; 2]);
        let curve = T::curve(&zeros);
        Self {
            passages: std::array::from_fn(|_| Passage {
                place: Place::default(),
                raw: zeros,
                rises: zeros,
                curve,
                y,
            }),
            deposits: coupling.conditioner.tables.clone(),
            x_curve: curve,
            constants: zeros,
            by_constants: zeros,
            xs: [y; BLOCK],
        }
    }

    /// Moves a coordinate, and gives where it was and how far it went.
    #[inline(always)]
    fn advance(raw: &[Quad; N], curve: &T::Curve<Quad>, at: &mut Quad, log_det: &mut Quad) -> [Quad; 2] {
        let (before, after) = (*at, T::apply(curve, *at));
        *at = after.value;
        *log_det += T::log_slope(raw, after.slope);
        [before, after.value - before]
    }

    /// The adjoint of [`Self::advance`]. Gives the derivatives by the parameters.
    #[inline(always)]
    fn retreat(
        curve: &T::Curve<Quad>,
        [before, moved]: [Quad; 2],
        pull: &mut Quad,
        stakes: Stakes,
    ) -> [Quad; N] {
        let drag = moved * stakes.movement;
        let (by_raw, through) =
            T::pull_back(curve, before, Pull { value: *pull + drag, log_slope: stakes.log_det });
        *pull = through - drag;
        by_raw
    }
}

impl<T: Transformer<N>, const N: usize> Tape for CouplingTape<T, N> {
    fn open(&mut self, layer: &Layer, settings: &Settings) {
        let Some(coupling) = layer.coupling() else { return };
        for (deposits, table) in self.deposits.iter_mut().zip(&coupling.conditioner.tables) {
            deposits.open_with_tension(table, settings.slope, settings.bending);
        }
        if T::PROFILE.triangular {
            self.constants = coupling.constants_as();
            (self.x_curve, self.by_constants) = (T::curve(&self.constants), [Quad::ZERO; N]);
        }
    }

    fn descend(&mut self, layer: &Layer, [x, y]: [&mut Column; 2], log_det: &mut Quad) {
        let Layer::Coupling(coupling) = layer else { return };
        let (tables, mut sum) = (&coupling.conditioner.tables[..N.div_ceil(2)], *log_det);
        // In short loops, the processor overlaps many quads. In one long loop it would wait on each.
        for (passage, x) in self.passages.iter_mut().zip(&*x) {
            passage.place = x.place(&tables[0]);
        }
        for passage in &mut self.passages {
            (passage.raw, passage.rises) = read(tables, passage.place);
        }
        for (passage, y) in self.passages.iter_mut().zip(y) {
            let curve = T::curve(&passage.raw);
            (passage.y, passage.curve) = (Self::advance(&passage.raw, &curve, y, &mut sum), curve);
        }
        if T::PROFILE.triangular {
            for (x, way) in x.iter_mut().zip(&mut self.xs) {
                *way = Self::advance(&self.constants, &self.x_curve, x, &mut sum);
            }
        }
        *log_det = sum;
    }

    fn ascend(&mut self, [by_x, by_y]: [&mut Column; 2], stakes: Stakes) {
        if T::PROFILE.triangular {
            for (by_x, &way) in by_x.iter_mut().zip(&self.xs) {
                let by_raw = Self::retreat(&self.x_curve, way, by_x, stakes);
                (0..N).for_each(|output| self.by_constants[output] += by_raw[output]);
            }
        }
        let deposits = &mut self.deposits[..N.div_ceil(2)];
        let per_segment = Quad::of(1.0 / deposits[0].spacing());
        for index in 0..BLOCK {
            let Passage { place, ref rises, ref curve, y, .. } = self.passages[index];
            let by_raw = Self::retreat(curve, y, &mut by_y[index], stakes);
            let mut rise = by_raw[0] * rises[0];
            (1..N).for_each(|output| rise += by_raw[output] * rises[output]);
            by_x[index] += rise * per_segment;
            unroll!(Quad, pair < N.div_ceil(2), {
                let second = if 2 * pair + 1 < N { by_raw[2 * pair + 1] } else { Quad::ZERO };
                deposits[pair].deposit(place, [by_raw[2 * pair], second]);
            });
        }
    }

    fn close(&self, layer: &Layer, gradient: &mut Filler) {
        close_conditioner(layer, &self.deposits, gradient);
        if T::PROFILE.triangular {
            self.by_constants.iter().for_each(|sum| gradient.plain(&[sum.reduce_add()]));
        }
    }
}

fn close_conditioner(layer: &Layer, deposits: &[Table], gradient: &mut Filler) {
    match layer.coupling().and_then(|coupling| coupling.conditioner.mlp()) {
        Some(mlp) => mlp.pull_back(deposits).iter().for_each(|row| gradient.plain(row)),
        None => deposits.iter().for_each(|table| gradient.deposits(table)),
    }
}

/// For z = W⁻¹·p, the gradient by W is −Σ (derivative by p)·zᵀ.
#[derive(Default)]
struct LinearTape {
    /// W⁻¹ by rows, and its log-determinant.
    inverse: [Quad; 5],
    after: [Column; 2],
    by_matrix: [Quad; 4],
    by_log_det: Quad,
    stiffness: f32,
}

impl Tape for LinearTape {
    fn open(&mut self, layer: &Layer, settings: &Settings) {
        let (m, log_det) = match *layer {
            Layer::Linear(linear) => linear.inverse(1.0),
            Layer::Rotation { angle } => Linear::rotation(angle).inverse(1.0),
            _ => return,
        };
        self.inverse = [m[(0, 0)], m[(0, 1)], m[(1, 0)], m[(1, 1)], log_det].map(Quad::of);
        (self.by_matrix, self.by_log_det, self.stiffness) = ([Quad::ZERO; 4], Quad::ZERO, settings.movement);
    }

    fn descend(&mut self, _: &Layer, [x, y]: [&mut Column; 2], log_det: &mut Quad) {
        let [a, b, c, d, own_log_det] = self.inverse;
        for i in 0..BLOCK {
            (x[i], y[i]) = (a * x[i] + b * y[i], c * x[i] + d * y[i]);
        }
        self.after = [*x, *y];
        *log_det += own_log_det * splat(BLOCK as f32);
    }

    fn ascend(&mut self, [by_x, by_y]: [&mut Column; 2], stakes: Stakes) {
        let ([a, b, c, d, _], [x, y]) = (self.inverse, &self.after);
        let [mut xx, mut xy, mut yx, mut yy] = self.by_matrix;
        for i in 0..BLOCK {
            (by_x[i], by_y[i]) = (a * by_x[i] + c * by_y[i], b * by_x[i] + d * by_y[i]);
            (xx, xy) = (xx - by_x[i] * x[i], xy - by_x[i] * y[i]);
            (yx, yy) = (yx - by_y[i] * x[i], yy - by_y[i] * y[i]);
        }
        self.by_matrix = [xx, xy, yx, yy];
        self.by_log_det -= stakes.log_det * splat(BLOCK as f32);
    }

    fn close(&self, layer: &Layer, gradient: &mut Filler) {
        let Layer::Linear(linear) = layer else { return };
        let [xx, xy, yx, yy] = self.by_matrix.map(|sum| f64::from(sum.reduce_add()));
        let mut by_weights =
            linear.pull_back(Jacobian::new(xx, xy, yx, yy), self.by_log_det.reduce_add().into());
        // Turning is free, but stretching is not, or it would let couplings dodge their movement penalty.
        (1..4).for_each(|index| by_weights[index] += self.stiffness * linear.weights[index]);
        gradient.plain(&by_weights);
    }
}
