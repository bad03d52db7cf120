"""The finished games of a ledger as Parquet files. It needs the extra `dataset`."""
