//! Lends the file system to the walk over a site's pages.

use std::{fs, io, path::Path};

use shared::pages::Disk;

pub struct LocalDisk;

impl Disk for LocalDisk {
    fn list(&self, path: &str) -> Result<Option<Vec<(String, bool)>>, String> {
        if !Path::new(path).is_dir() {
            return Ok(None);
        }
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?.is_dir()))
        };
        let entries = fs::read_dir(path).and_then(|entries| entries.map(describe).collect());
        entries.map(Some).map_err(|error| error.to_string())
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        fs::read(path).map_err(|error| error.to_string())
    }

    fn real_path(&self, folder: &str) -> Result<String, String> {
        let path = fs::canonicalize(folder).map_err(|error| error.to_string())?;
        Ok(path.to_string_lossy().into_owned())
    }
}
