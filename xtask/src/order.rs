//! Puts like functions side by side, where xz finds their common parts most cheaply.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// Functions are compared by the runs of this many bytes that they share.
const RUN: usize = 4;
/// A run found in more functions than this says nothing about any of them.
const COMMONPLACE: usize = 300;

/// The same module, with its own functions in another order.
pub fn by_likeness(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => (),
        }
    }
    let order = chain(&bodies);
    let places = (imported..).zip(&order).map(|(new, &old)| (imported + old as u32, new)).collect();
    let mut module = Module::new();
    Shuffle { order, places }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// Each body is followed by the most alike of those that are left.
fn chain(bodies: &[&[u8]]) -> Vec<usize> {
    let runs: Vec<HashSet<&[u8]>> = bodies.iter().map(|body| body.windows(RUN).collect()).collect();
    let mut holders = HashMap::<_, Vec<usize>>::new();
    for (index, own) in runs.iter().enumerate() {
        own.iter().for_each(|run| holders.entry(run).or_default().push(index));
    }
    let (mut order, mut left) = (vec![0], Vec::from_iter(1..bodies.len()));
    loop {
        let last = order[order.len() - 1];
        let mut shared = vec![0.0; bodies.len()];
        let telling = runs[last].iter().map(|run| &holders[run]).filter(|all| all.len() <= COMMONPLACE);
        telling.flatten().for_each(|&other| shared[other] += 1.0);
        let likeness = |at: usize| shared[left[at]] / (runs[last].len() + runs[left[at]].len() + 1) as f64;
        match (0..left.len()).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) => order.push(left.remove(nearest)),
            None => return order,
        }
    }
}

struct Shuffle {
    /// The old place of each body, in the new order.
    order: Vec<usize>,
    /// The new index of each function that is not imported.
    places: HashMap<u32, u32>,
}

impl Reencode for Shuffle {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(*self.places.get(&old).unwrap_or(&old))
    }

    fn parse_function_section(
        &mut self,
        new: &mut FunctionSection,
        old: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&index| _ = new.function(types[index]));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order
            .clone()
            .into_iter()
            .try_for_each(|index| self.parse_function_body(new, bodies[index].clone()))
    }
}
