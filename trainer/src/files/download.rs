//! Fetches published files into the user's cache.

use std::{
    env, fs,
    io::{self, Seek},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use super::output::write_atomically;
use crate::progress;

const ATTEMPTS: u32 = 3;

/// A folder of that name under `ASKED_BEFORE_CACHE`, or else in the system's place for caches.
pub fn cache(name: &str) -> Result<PathBuf> {
    let root = env::var_os("ASKED_BEFORE_CACHE").map(PathBuf::from);
    let root = root.or_else(|| Some(dirs::cache_dir()?.join("asked-before")));
    let folder = root.context("there is no cache folder; set ASKED_BEFORE_CACHE")?.join(name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// Does nothing if `path` exists: a file gets there only after its checksum has matched.
pub fn fetch(url: &str, sha256: &str, path: &Path) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    log!("Downloading {url}");
    for attempt in 1..ATTEMPTS {
        let Err(error) = fetch_once(url, sha256, path) else { return Ok(()) };
        log!("{error:#}; trying again");
        std::thread::sleep(Duration::from_millis(500) * attempt);
    }
    fetch_once(url, sha256, path).with_context(|| format!("cannot download {url}"))
}

fn fetch_once(url: &str, sha256: &str, path: &Path) -> Result<()> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(60)))
        .timeout_recv_body(Some(Duration::from_secs(3600)))
        .build()
        .new_agent();
    let body = agent.get(url).call()?.into_body();
    let progress = progress::bar("downloading", body.content_length().unwrap_or(0));
    let mut body = progress.wrap_read(body.into_reader());
    // A file with no name leaves nothing behind, even if the process is killed.
    let mut arrived = tempfile::tempfile_in(path.parent().unwrap_or(path))?;
    io::copy(&mut body, &mut arrived)?;
    let mut hash = Sha256::new();
    arrived.rewind()?;
    io::copy(&mut arrived, &mut hash)?;
    ensure!(format!("{:x}", hash.finalize()) == sha256, "what arrived is not the published file");
    arrived.rewind()?;
    write_atomically(path, |file| Ok(io::copy(&mut arrived, file).map(drop)?))
}

#[cfg(test)]
pub mod tests {
    use std::{
        io::{BufRead, BufReader, Write},
        net::TcpListener,
    };

    use super::*;

    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// Promises `length` bytes to each request, and sends the next of `bodies`.
    pub fn serve(length: usize, bodies: Vec<Vec<u8>>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for (body, stream) in bodies.into_iter().zip(listener.incoming()) {
                let mut stream = stream.unwrap();
                BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
                write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n").unwrap();
                stream.write_all(&body).unwrap();
            }
        });
        url
    }

    #[test]
    fn a_broken_download_is_tried_again_and_a_wrong_one_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let url = serve(3, vec!["abd".into(); 3]);
        let error = format!("{:#}", fetch(&url, SHA256_OF_ABC, &path).unwrap_err());
        assert!(error.contains(&url) && error.contains("not the published file"), "{error}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

        fetch(&serve(3, ["a", "xyz", "abc"].map(Into::into).into()), SHA256_OF_ABC, &path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"abc");
    }
}
