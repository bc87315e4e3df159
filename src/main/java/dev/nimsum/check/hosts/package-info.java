/** Who is expected, who came, and under which names. */
@Internal
@NullMarked
package dev.nimsum.check.hosts;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
