package dev.nimsum.cli;

import dev.nimsum.job.SparkSettings;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configurator;

/** Applies conf/log4j2.properties, unless the user has a logging set-up of their own. */
final class Logging {
  private Logging() {}

  static void configure(boolean verbose) {
    LoggerContext context = LoggerContext.getContext(false);
    String source = context.getConfiguration().getConfigurationSource().getLocation();
    if (source == null || source.matches(".*/org/apache/spark/log4j2-.*")) {
      context.setConfigLocation(SparkSettings.confFile("log4j2.properties"));
    }
    if (verbose) {
      Configurator.setRootLevel(Level.INFO);
    }
  }
}
