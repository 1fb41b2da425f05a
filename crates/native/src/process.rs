//! Facts about this process for which the standard library has no call.

/// Whether SIGHUP is ignored, as it is under `nohup`.
pub fn ignores_hangup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Whether the process may use the terminal on its standard input without being suspended.
pub fn is_in_foreground() -> bool {
    // SAFETY: neither call takes a pointer or changes anything.
    let (foreground, own) = unsafe { (libc::tcgetpgrp(libc::STDIN_FILENO), libc::getpgrp()) };
    // Job control applies only to the controlling terminal, and for any other the call fails.
    foreground == -1 || foreground == own
}

/// Whether standard output is a pipe or a socket whose reader has gone.
pub fn stdout_is_closed() -> bool {
    let mut output = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
    // SAFETY: all zeros is a valid `stat`, and each call writes only to the one value that it is lent.
    unsafe {
        let mut status: libc::stat = std::mem::zeroed();
        libc::poll(&mut output, 1, 0) == 1
            && output.revents & (libc::POLLERR | libc::POLLHUP) != 0
            && libc::fstat(output.fd, &mut status) == 0
            && matches!(status.st_mode & libc::S_IFMT, libc::S_IFIFO | libc::S_IFSOCK)
    }
}
