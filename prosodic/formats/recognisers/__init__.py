"""The JSON of recognisers: their keys as data, and one reader for all."""
