# One image for every service. Build it from the project's root: docker build --file infra/Dockerfile .
FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements/ requirements/
RUN pip install --no-cache-dir --require-hashes --requirement requirements/installer.txt \
    && python -m venv --without-pip /opt/meldhall \
    && uv pip install --python /opt/meldhall --compile-bytecode --require-hashes --requirement requirements/run.txt
COPY . .
RUN hatchling build --target wheel \
    && uv pip install --python /opt/meldhall --compile-bytecode --no-deps dist/*.whl

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/meldhall meldhall \
    && install --directory --owner meldhall --group meldhall --mode 700 /var/lib/meldhall
COPY --from=build /opt/meldhall /opt/meldhall
ENV PATH=/opt/meldhall/bin:$PATH PYTHONUNBUFFERED=1 MELDHALL_HOME=/var/lib/meldhall MELDHALL_HOST=0.0.0.0
# Compose makes all but /tmp read-only, and Numba does not compile the gin engine without a folder to keep it in.
ENV NUMBA_CACHE_DIR=/tmp/numba
USER 10001:10001
VOLUME /var/lib/meldhall
EXPOSE 8400
ENTRYPOINT ["meldhall"]
CMD ["serve"]
