/** Results as text, CSV and HTML. */
@Internal
@NullMarked
package dev.nimsum.report;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
