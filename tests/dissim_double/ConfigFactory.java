package com.typesafe.config;

import java.util.List;

/** Settings that name the double's one rule. */
public class ConfigFactory {
    public static ConfigFactory load() { return new ConfigFactory(); }

    public ConfigFactory getConfig(String path) { return this; }

    public List<String> getStringList(String path) { return List.of("ctrlsimp.Rule"); }
}
