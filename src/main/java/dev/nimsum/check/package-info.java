/** A check, from the list of hosts to the stored verdict. Start reading at CheckJob. */
@Internal
@NullMarked
package dev.nimsum.check;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
