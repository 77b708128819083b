//! Fetches published files into the user's cache.

use std::{
    env, fs,
    io::{self, Seek},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use ureq::{
    Proxy,
    http::Uri,
    tls::{RootCerts, TlsConfig},
};

use super::output::write_atomically;
use crate::progress;

const ATTEMPTS: u32 = 3;
/// How long a host may send nothing. A slow download may take any time in all.
const PATIENCE: Duration = Duration::from_secs(60);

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
        let Err(error) = fetch_once(url, sha256, path, PATIENCE) else { return Ok(()) };
        if matches!(error.downcast_ref(), Some(ureq::Error::StatusCode(403 | 404))) {
            return Err(error.context(format!("cannot download {url}")));
        }
        log!("{error:#}; trying again");
        std::thread::sleep(Duration::from_millis(500) * attempt);
    }
    fetch_once(url, sha256, path, PATIENCE).with_context(|| format!("cannot download {url}"))
}

/// ureq would take `ALL_PROXY` first. As in curl, the variable for HTTPS comes before it here.
fn proxy(
    url: &Uri,
    variable: impl Fn(&str) -> Option<String>,
    usual: Option<Proxy>,
) -> Option<Proxy> {
    // ureq's own choice has read NO_PROXY.
    let usual = usual.filter(|usual| !usual.is_no_proxy(url))?;
    let for_https = ["https_proxy", "HTTPS_PROXY"]
        .into_iter()
        .find_map(|name| Proxy::new(&variable(name)?).ok());
    Some(for_https.unwrap_or(usual))
}

fn fetch_once(url: &str, sha256: &str, path: &Path, patience: Duration) -> Result<()> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy(&url.parse()?, |name| env::var(name).ok(), Proxy::try_from_env()))
        .timeout_connect(Some(patience))
        .timeout_per_read(Some(patience))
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
    fn a_body_that_stalls_is_given_up() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let mut stream = listener.accept().unwrap().0;
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\na").unwrap();
            // Until the client hangs up.
            io::copy(&mut stream, &mut io::sink()).ok();
        });
        let path = tempfile::tempdir().unwrap();
        let error =
            fetch_once(&url, SHA256_OF_ABC, &path.path().join("file"), Duration::from_millis(200));
        assert!(format!("{:#}", error.unwrap_err()).contains("timeout"));
        server.join().unwrap();
    }

    #[test]
    fn the_proxy_for_https_comes_before_the_one_for_everything() {
        let socks = || {
            Proxy::builder(ureq::ProxyProtocol::Socks5).host("all").no_proxy("near").build().ok()
        };
        let host = |url: &str, https: Option<&str>| {
            let variable = |name: &str| https.filter(|_| name == "HTTPS_PROXY").map(String::from);
            proxy(&url.parse().unwrap(), variable, socks()).map(|proxy| proxy.host().to_owned())
        };
        assert_eq!(host("https://far/", Some("http://secure:1")).unwrap(), "secure");
        assert_eq!(host("https://far/", None).unwrap(), "all");
        assert_eq!(host("https://near/", Some("http://secure:1")), None);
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
