//! The part of a C library that Capstone needs in a browser, beyond functions on strings.
//!
//! WASI's own versions would import a file system, and their allocator would not share with Rust's.

use std::alloc::{self, Layout};
use std::ffi::{c_char, c_int, c_void};

/// Each allocation starts with its size. This much keeps what follows aligned for any C type.
const HEADER: usize = 16;

fn layout(size: usize) -> Layout {
    Layout::from_size_align(HEADER.saturating_add(size), HEADER)
        .expect("a size that fits in memory")
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut u8 {
    // SAFETY: the layout is not empty, and has room for the header.
    unsafe {
        let block = alloc::alloc_zeroed(layout(size));
        if block.is_null() {
            alloc::handle_alloc_error(layout(size));
        }
        block.cast::<usize>().write(size);
        block.add(HEADER)
    }
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    malloc(count.saturating_mul(size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(old: *mut u8, size: usize) -> *mut u8 {
    let new = malloc(size);
    if !old.is_null() {
        // SAFETY: `old` came from `malloc`, so its header is before it.
        unsafe {
            new.copy_from(old, size.min(old.sub(HEADER).cast::<usize>().read()));
            free(old);
        }
    }
    new
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(memory: *mut u8) {
    if !memory.is_null() {
        // SAFETY: `memory` came from `malloc`, so its header is before it.
        unsafe {
            let block = memory.sub(HEADER);
            alloc::dealloc(block, layout(block.cast::<usize>().read()));
        }
    }
}

/// Capstone prints only to debug itself. WebAssembly passes variable arguments as one pointer.
#[unsafe(no_mangle)]
extern "C" fn printf(_format: *const c_char, _arguments: *const c_void) -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn puts(_text: *const c_char) -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn __assert_fail(_: *const c_char, _: *const c_char, line: c_int, _: *const c_char) {
    panic!("an assertion on line {line} of a file of Capstone's failed");
}
