//! Laws of the mathematics, checked natively on seeded, non-identity weights.

mod constructions;
mod constructions_flow;
mod constructions_maps;
mod constructions_strips;
mod density;
mod flow;
mod maps;
mod measure;
mod support;
mod train;
mod transformers;
