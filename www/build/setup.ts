// Installs what the build needs beyond npm's packages.

import { wasmEnvironment } from "./toolchain";

wasmEnvironment();
