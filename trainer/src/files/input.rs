//! Opens a file or standard input, unpacking gzip and zip on the way. A workbook stays whole.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use anyhow::{Result, bail, ensure};
use flate2::{Crc, bufread::MultiGzDecoder, read::DeflateDecoder};
use zip::{CompressionMethod, ZipArchive};

pub type Stream = Box<dyn Read + Send>;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn refuse_second_standard(paths: &[&Path]) -> Result<()> {
    let count = paths.iter().filter(|path| is_standard(path)).count();
    ensure!(count < 2, "only one of the files can be standard input");
    Ok(())
}

pub fn name(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Stream> {
    ensure!(!path.is_dir(), "this is a folder; name a file, or make one of a site with `index`");
    let source: Stream =
        if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut source = BufReader::with_capacity(1 << 16, source);
    Ok(match source.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(source)),
        [b'P', b'K', 3, 4, ..] if path.is_file() => unzip(path)?,
        _ => Box::new(source),
    })
}

fn unzip(path: &Path) -> Result<Stream> {
    let mut archive = ZipArchive::new(File::open(path)?)?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        let name = member.name()?.to_string();
        if member.is_file() && !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store") {
            members.push((index, name));
        }
    }
    let names: Vec<&str> = members.iter().map(|(_, name)| name.as_str()).collect();
    // The reader knows a workbook, and says what any other document is.
    if ["[Content_Types].xml", "xl/workbook.xml", "mimetype"]
        .iter()
        .any(|mark| names.contains(mark))
    {
        return Ok(Box::new(File::open(path)?));
    }
    let [(index, _)] = members[..] else {
        bail!(
            "the archive holds {} files ({}); unpack it and name one",
            names.len(),
            names.join(", ")
        );
    };
    // The `zip` crate's reader borrows its archive, so it could not be returned from here.
    let member = archive.by_index_raw(index)?;
    ensure!(!member.encrypted(), "the archive is encrypted; unpack it first");
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(member.data_start().unwrap_or_default()))?;
    let packed = file.take(member.compressed_size());
    let bytes: Stream = match member.compression() {
        CompressionMethod::Stored => Box::new(packed),
        CompressionMethod::Deflated => Box::new(DeflateDecoder::new(packed)),
        other => bail!("the archive is packed with {other}; unpack it first"),
    };
    Ok(Box::new(Checked { bytes, crc: Crc::new(), expected: member.crc32() }))
}

struct Checked {
    bytes: Stream,
    crc: Crc,
    expected: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.crc.update(&buffer[..count]);
        if count == 0 && !buffer.is_empty() && self.crc.sum() != self.expected {
            return Err(io::Error::other("the archive is damaged: its checksum does not match"));
        }
        Ok(count)
    }
}
