// Its huge pages spare the system a fault for every 4 kB of a large table.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hlebox::cli::main()
}
