#![no_main]

use warpweft::scene::check_shapes;
use warpweft::scene::import::{Imported, TableReader};

fn read(pieces: &[&str]) -> Result<Imported, String> {
    let (mut counter, mut reader) = (TableReader::counting(), TableReader::default());
    pieces.iter().try_for_each(|piece| counter.feed(piece).and(reader.feed(piece)))?;
    let table = reader.finish()?;
    table.ink(&table.suggested())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (start, end) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let whole = read(&[text]);
    assert_eq!(whole, read(&[start, end]));
    if let Ok(found) = whole {
        assert_eq!(check_shapes(&[found.shape]), Ok(()));
    }
});
