/** One class for each test of a check. It puts executors to work, and judges nothing. */
@Internal
@NullMarked
package dev.nimsum.check.workload;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
