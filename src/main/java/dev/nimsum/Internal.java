package dev.nimsum;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a package whose types are public only for nimsum's own use, and may change at any time. */
@Documented
@Target(ElementType.PACKAGE)
public @interface Internal {}
