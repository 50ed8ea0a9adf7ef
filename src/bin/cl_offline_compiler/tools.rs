//! Finds clang, llvm-spirv, lld and ROCm's device libraries.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clopts::device::{AllowedExtensions, AmdTarget};
use clopts::toolchain::{Product, Toolchain};

use crate::args::ToolSettings;
use crate::common::files::shown;
use crate::probe;

const OLDEST: u32 = 15;

/// The highest version suffix that is looked for; a later tool can be named in a setting.
const NEWEST: u32 = 26;

pub struct Tools {
    pub clang: PathBuf,
    /// The tool that reads clang's output: llvm-spirv or ld.lld.
    pub filter: Option<PathBuf>,
    pub toolchain: Toolchain,
}

/// A program to look for.
struct Wanted<'a> {
    name: &'static str,
    package: &'static str,
    flag: &'static str,
    setting: Option<&'a Path>,
    /// Folders to search before PATH.
    nearby: Vec<PathBuf>,
}

impl Wanted<'_> {
    /// The program that the user named, or else every match on PATH. In each folder the plain name
    /// comes first, then the versioned names from the newest. Lazy, because each look-up costs time
    /// on every compile.
    fn candidates(&self) -> Result<Box<dyn Iterator<Item = PathBuf> + '_>> {
        if let Some(setting) = self.setting {
            let found = which::which(setting).ok();
            let missing = || {
                format!(
                    "cannot find the program {} that is named for {}",
                    shown(setting),
                    self.name
                )
            };
            return Ok(Box::new([found.with_context(missing)?].into_iter()));
        }
        let mut folders = self.nearby.clone();
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        Ok(Box::new(folders.into_iter().filter(|folder| folder.is_dir()).flat_map(move |folder| {
            let suffixes =
                [String::new()].into_iter().chain((OLDEST..=NEWEST).rev().map(|n| format!("-{n}")));
            suffixes.filter_map(move |suffix| {
                let path = folder.join([self.name, &suffix, env::consts::EXE_SUFFIX].concat());
                // Nearly all are absent, and this finds that out faster than `which` does.
                path.exists().then(|| which::which(path).ok())?
            })
        })))
    }

    /// The candidates that are new enough, with their LLVM releases.
    fn usable(&self) -> Result<impl Iterator<Item = (PathBuf, u32)>> {
        let versioned =
            self.candidates()?.filter_map(|path| Some((path.clone(), probe::release(&path)?)));
        Ok(versioned.filter(|&(_, version)| version >= OLDEST))
    }

    fn missing(&self) -> String {
        let Self { name, package, flag, .. } = self;
        let what = match self.setting {
            Some(path) => format!("{} is not {name} {OLDEST} or later", shown(path)),
            None => format!("cannot find {name} {OLDEST} or later on PATH"),
        };
        format!(
            "{what}; install it (Debian: apt install {package}-{OLDEST}), or name it with {flag}"
        )
    }
}

impl Tools {
    pub fn find(settings: &ToolSettings, product: &Product) -> Result<Self> {
        let wanted =
            |name, package, flag, setting, nearby| Wanted { name, package, flag, setting, nearby };
        let setting = named(&settings.clang);
        let clang = wanted("clang", "clang", "--clang or CLOPTS_CLANG", setting, Vec::new());
        if let Product::Spirv(limits) = product {
            let flag = "--llvm-spirv or CLOPTS_LLVM_SPIRV";
            let nearby = setting.and_then(Path::parent).map(PathBuf::from).into_iter().collect();
            let translator =
                wanted("llvm-spirv", "llvm-spirv", flag, named(&settings.llvm_spirv), nearby);
            let mut tools = Self::pair(&clang, &translator)?;
            if let (Some(path), AllowedExtensions::Only(allowed)) =
                (&tools.filter, &limits.extensions)
            {
                let release = tools.toolchain.translator;
                let doubtful =
                    allowed.iter().copied().filter(|extension| !extension.is_known_to(release));
                tools.toolchain.later_extensions =
                    doubtful.filter(|&extension| probe::knows(path, extension)).collect();
            }
            return Ok(tools);
        }
        let (path, version) = clang.usable()?.next().with_context(|| clang.missing())?;
        let mut tools = Self { clang: path, filter: None, toolchain: Toolchain::new(version) };
        if let Product::CodeObject(target, _) = product {
            let real = tools.clang.canonicalize()?;
            let nearby = [&tools.clang, &real].map(|path| path.parent().map(PathBuf::from));
            let nearby = nearby.into_iter().flatten().collect();
            let lld = wanted("ld.lld", "lld", "--lld or CLOPTS_LLD", named(&settings.lld), nearby);
            tools.filter = Some(linker(&lld, version)?);
            tools.toolchain.device_libraries =
                device_libraries(named(&settings.device_libs), &real, version, target)?;
        }
        Ok(tools)
    }

    /// Text that changes when any of the tools does, even one behind a wrapper script.
    pub fn identity(&self) -> String {
        let programs = [&self.clang].into_iter().chain(&self.filter);
        let mut parts: Vec<_> = programs
            .map(|path| format!("{:?}", (probe::stamp(path), probe::version_text(path))))
            .collect();
        let libraries = self.toolchain.device_libraries.read_dir().into_iter().flatten().flatten();
        parts.extend(libraries.map(|entry| format!("{:?}", probe::stamp(&entry.path()))));
        parts.sort();
        parts.concat()
    }

    /// The first clang with an llvm-spirv of the same release, or failing that with a newer
    /// llvm-spirv.
    fn pair(clang: &Wanted<'_>, translator: &Wanted<'_>) -> Result<Self> {
        for must_match in [true, false] {
            for (path, version) in clang.usable()? {
                let fits = |&(_, other): &(PathBuf, u32)| {
                    other == version || !must_match && other > version
                };
                if let Some((filter, translator)) = translator.usable()?.find(fits) {
                    let toolchain = Toolchain { translator, ..Toolchain::new(version) };
                    return Ok(Self { clang: path, filter: Some(filter), toolchain });
                }
            }
        }
        let (path, version) = clang.usable()?.next().with_context(|| clang.missing())?;
        let (older, older_version) =
            translator.usable()?.next().with_context(|| translator.missing())?;
        bail!(
            "{} is from LLVM {older_version} and cannot read what {} from LLVM {version} writes; \
             install llvm-spirv-{version} or clang-{older_version}",
            shown(&older),
            shown(&path),
        )
    }
}

/// The lld of clang's own release. Failing that, a newer one is better than an older one.
fn linker(lld: &Wanted<'_>, clang: u32) -> Result<PathBuf> {
    let mut others = Vec::new();
    for path in lld.candidates()? {
        match probe::release(&path) {
            Some(release) if release == clang => return Ok(path),
            release => others.push((release, path)),
        }
    }
    let newest = others.into_iter().rev().max_by_key(|(release, _)| *release);
    newest.map(|(_, path)| path).with_context(|| lld.missing())
}

/// An empty setting, such as a variable that was set to nothing, names nothing.
fn named(setting: &Option<OsString>) -> Option<&Path> {
    setting.as_deref().filter(|name| !name.is_empty()).map(Path::new)
}

fn device_libraries(
    setting: Option<&Path>,
    clang: &Path,
    release: u32,
    target: &AmdTarget,
) -> Result<PathBuf> {
    let is_complete = |folder: &Path| folder.join("ocml.bc").is_file();
    if let Some(folder) = setting {
        ensure!(
            is_complete(folder),
            "{} does not hold ROCm's device libraries: it has no ocml.bc",
            shown(folder)
        );
        return Ok(folder.into());
    }
    // Prefer the libraries installed with this clang, since it cannot read a newer LLVM's bitcode.
    let prefix = clang.ancestors().nth(2).unwrap_or(Path::new("/"));
    let beside = [
        format!("lib/clang/{release}"),
        format!("lib/clang/{release}/lib"),
        "lib".into(),
        String::new(),
    ];
    let system = [
        format!("/usr/lib/{}-linux-gnu", env::consts::ARCH),
        "/usr/lib64".into(),
        "/opt/rocm".into(),
    ];
    let variable = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    let roots = variable("ROCM_PATH")
        .into_iter()
        .chain(beside.map(|folder| prefix.join(folder)))
        .chain(system.map(PathBuf::from))
        .chain(variable("CONDA_PREFIX").map(|prefix| prefix.join("lib")));
    let folders =
        roots.map(|root| root.join("amdgcn/bitcode")).filter(|folder| is_complete(folder));
    // Take the first folder that has this GPU's library. If none has, clang will say so.
    let own = format!("oclc_isa_version_{}.bc", target.cpu().trim_start_matches("gfx"));
    folders.min_by_key(|folder| !folder.join(&own).is_file()).context(
        "cannot find ROCm's device libraries; install them (Debian: apt install rocm-device-libs), \
         or name their folder with --device-libs or CLOPTS_DEVICE_LIBS",
    )
}
