//! Quora's question pairs in GLUE's split: what is trained on when no `--data` is given.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use zip::ZipArchive;

use super::{download, output::write_atomically};

const URL: &str = "https://dl.fbaipublicfiles.com/glue/data/QQP-clean.zip";
const SHA256: &str = "40e7c862c04eb26ee04b67fd900e76c45c6ba8e6d8fab4f8f1f8072a1a3fbae0";

/// The paths of the training pairs, and of the development pairs that published figures are on.
pub fn fetch() -> Result<[PathBuf; 2]> {
    log!(
        "Using Quora Question Pairs (Iyer, Dandekar and Csernai, 2017), which have no open licence and are reported as non-commercial"
    );
    fetch_from(URL, SHA256, &download::cache("qqp")?)
        .context("Quora's pairs are missing (--data FILE takes a local copy, such as this archive's QQP/train.tsv)")
}

fn fetch_from(url: &str, sha256: &str, folder: &Path) -> Result<[PathBuf; 2]> {
    let names = ["train.tsv", "dev.tsv"];
    let paths = names.map(|name| folder.join(name));
    if !paths.iter().all(|path| path.exists()) {
        let packed = folder.join("QQP-clean.zip");
        download::fetch(url, sha256, &packed)?;
        let mut archive = ZipArchive::new(File::open(&packed)?)?;
        for (name, path) in names.iter().zip(&paths) {
            let mut member = archive.by_name(&format!("QQP/{name}"))?;
            write_atomically(path, |file| Ok(io::copy(&mut member, file)?))?;
        }
        fs::remove_file(packed)?;
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use sha2::{Digest, Sha256};
    use zip::{ZipWriter, write::SimpleFileOptions};

    use super::*;

    #[test]
    fn glue_s_archive_is_unpacked_once() {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for name in ["QQP/dev.tsv", "QQP/test.tsv", "QQP/train.tsv"] {
            archive.start_file(name, SimpleFileOptions::default()).unwrap();
            archive.write_all(name.as_bytes()).unwrap();
        }
        let bytes = archive.finish().unwrap().into_inner();
        let (folder, sha256) =
            (tempfile::tempdir().unwrap(), format!("{:x}", Sha256::digest(&bytes)));
        // The server answers once only.
        let url = download::tests::serve(bytes.len(), vec![bytes]);
        for _ in 0..2 {
            let paths = fetch_from(&url, &sha256, folder.path()).unwrap();
            assert_eq!(
                paths.map(|path| fs::read_to_string(path).unwrap()),
                ["QQP/train.tsv", "QQP/dev.tsv"]
            );
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        }
    }
}
