/** Runs a command through spark-submit and finds out how it ended. */
@Internal
@NullMarked
package dev.nimsum.submit;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
