/** Commands, the parsing of what users type, and exit codes. */
@Internal
@NullMarked
package dev.nimsum.cli;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
