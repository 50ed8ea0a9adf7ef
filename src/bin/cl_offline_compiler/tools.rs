//! Finds clang, llvm-spirv, lld and ROCm's device libraries.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clopts::device::{Product, Toolchain};

use crate::args::ToolSettings;
use crate::common::files::shown;
use crate::version;

const OLDEST: u32 = 15;

/// The highest version suffix that is looked for; a later tool can be named in a setting.
const NEWEST: u32 = 26;

pub struct Tools {
    pub clang: PathBuf,
    /// The translator or the linker.
    pub filter: Option<PathBuf>,
    pub toolchain: Toolchain,
}

/// A program to look for.
struct Wanted<'a> {
    name: &'static str,
    package: &'static str,
    flag: &'static str,
    setting: Option<&'a Path>,
}

impl Wanted<'_> {
    /// The one that is named, or else all on PATH: by folder, and there the plain name before the
    /// newest suffix. Lazy, because each look costs time on every compile.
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
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        Ok(Box::new(folders.into_iter().filter(|folder| folder.is_dir()).flat_map(move |folder| {
            let suffixes =
                [String::new()].into_iter().chain((OLDEST..=NEWEST).rev().map(|n| format!("-{n}")));
            suffixes.filter_map(move |suffix| {
                which::which(folder.join(self.name.to_owned() + &suffix)).ok()
            })
        })))
    }

    /// The candidates that are new enough, with their LLVM releases.
    fn usable(&self) -> Result<impl Iterator<Item = (PathBuf, u32)>> {
        let versioned =
            self.candidates()?.filter_map(|path| Some((path.clone(), version::of(&path)?)));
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
        let wanted = |name, package, flag, setting| Wanted { name, package, flag, setting };
        let clang = wanted("clang", "clang", "--clang or CLOPTS_CLANG", named(&settings.clang));
        if let Product::Spirv(_) = product {
            let flag = "--llvm-spirv or CLOPTS_LLVM_SPIRV";
            return Self::pair(
                &clang,
                &wanted("llvm-spirv", "llvm-spirv", flag, named(&settings.llvm_spirv)),
            );
        }
        let (path, version) = clang.usable()?.next().with_context(|| clang.missing())?;
        let mut tools = Self { clang: path, filter: None, toolchain: Toolchain::new(version) };
        if let Product::CodeObject(..) = product {
            let lld = wanted("ld.lld", "lld", "--lld or CLOPTS_LLD", named(&settings.lld));
            tools.filter = Some(lld.candidates()?.next().with_context(|| lld.missing())?);
            tools.toolchain.device_libraries =
                device_libraries(named(&settings.device_libs), version)?;
        }
        Ok(tools)
    }

    /// The first clang that has a translator of its own release, or else a newer one.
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

/// An empty setting, such as a variable that was set to nothing, names nothing.
fn named(setting: &Option<OsString>) -> Option<&Path> {
    setting.as_deref().filter(|name| !name.is_empty()).map(Path::new)
}

fn device_libraries(setting: Option<&Path>, clang: u32) -> Result<PathBuf> {
    let is_complete = |folder: &Path| folder.join("ocml.bc").is_file();
    if let Some(folder) = setting {
        ensure!(
            is_complete(folder),
            "{} does not hold ROCm's device libraries: it has no ocml.bc",
            shown(folder)
        );
        return Ok(folder.into());
    }
    let roots = [
        format!("/usr/lib/llvm-{clang}/lib/clang/{clang}"),
        format!("/usr/lib/{}-linux-gnu", env::consts::ARCH),
        "/usr/lib64".into(),
        "/opt/rocm".into(),
    ];
    let roots =
        env::var_os("ROCM_PATH").map(PathBuf::from).into_iter().chain(roots.map(PathBuf::from));
    roots.map(|root| root.join("amdgcn/bitcode")).find(|folder| is_complete(folder)).context(
        "cannot find ROCm's device libraries; install them (Debian: apt install rocm-device-libs), \
         or name their folder with --device-libs or CLOPTS_DEVICE_LIBS",
    )
}
