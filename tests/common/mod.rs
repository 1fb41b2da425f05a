//! What the tests of both languages share.

/// Makes the kernel refuse executable memory to a command, as hardened systems do.
///
/// Gives `false`, and changes nothing, where that cannot be asked for: before Linux 6.3.
#[cfg(target_os = "linux")]
pub fn refuse_executable_memory(command: &mut std::process::Command) -> bool {
    use std::os::unix::process::CommandExt;

    const UNUSED: libc::c_ulong = 0;
    let refuse = libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN);
    // SAFETY: these calls take only numbers, and a bare system call is safe between fork and exec.
    unsafe {
        if libc::prctl(libc::PR_GET_MDWE, UNUSED, UNUSED, UNUSED, UNUSED) < 0 {
            return false;
        }
        command.pre_exec(move || {
            match libc::prctl(libc::PR_SET_MDWE, refuse, UNUSED, UNUSED, UNUSED) {
                0 => Ok(()),
                _ => Err(std::io::Error::last_os_error()),
            }
        });
    }
    true
}

/// Only Linux has a way to ask for this.
#[cfg(not(target_os = "linux"))]
pub fn refuse_executable_memory(_: &mut std::process::Command) -> bool {
    false
}
