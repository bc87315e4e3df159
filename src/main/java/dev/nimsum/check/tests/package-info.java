/** What executors do in a check, and the exact answers. It judges nothing. Start at HostTest. */
@Internal
@NullMarked
package dev.nimsum.check.tests;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
