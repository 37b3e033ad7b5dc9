//! The steps of the build that Rust libraries do, so that their versions are the lockfile's and
//! nothing else needs installing.

mod order;

use std::error::Error;
use std::fs;
use std::io::Write;
use std::mem::replace;

use lzma_rust2::{CheckType, XzOptions, XzWriter};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [step, wasm, folder] if step == "bind" => bind(wasm, folder),
        [step, wasm, packed] if step == "pack" => pack(wasm, packed),
        _ => Err("usage: xtask bind <module.wasm> <folder>, or xtask pack <module.wasm> <file.xz>".into()),
    }
}

fn bind(wasm: &str, folder: &str) -> Outcome {
    let mut output = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate_output()?;
    // Each import's name holds a hash, which does not compress. A number serves as well.
    let imports = output.wasm_mut().imports.iter_mut().enumerate();
    let names: Vec<_> =
        imports.map(|(index, import)| replace(&mut import.name, format!("i{index}"))).collect();
    output.emit(folder)?;
    let path = format!("{folder}/warpweft.js");
    let mut glue = fs::read_to_string(&path)?;
    for (index, name) in names.iter().enumerate() {
        let key = format!(" {name}: ");
        if !glue.contains(&key) {
            return Err(format!("{path} does not define the import {name}").into());
        }
        glue = glue.replace(&key, &format!(" i{index}: "));
    }
    fs::write(path, glue)?;
    Ok(())
}

fn pack(wasm: &str, packed: &str) -> Outcome {
    let wasm = order::by_likeness(&fs::read(wasm)?)?;
    let mut options = XzOptions::with_preset(9);
    options.check_type = CheckType::None;
    // The page allocates a dictionary of this size.
    options.lzma_options.dict_size = wasm.len().try_into()?;
    // Instructions have no alignment, so a byte's position says nothing about it.
    options.lzma_options.pb = 0;
    options.lzma_options.nice_len = 273;
    let mut writer = XzWriter::new(fs::File::create(packed)?, options)?;
    writer.write_all(&wasm)?;
    writer.finish()?;
    Ok(())
}
