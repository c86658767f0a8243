FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/slidesage \
    && /opt/slidesage/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.12-slim
COPY --from=build /opt/slidesage /opt/slidesage
RUN useradd --create-home --uid 1000 slidesage && install -d -o slidesage /data /models /backups
ENV PATH=/opt/slidesage/bin:$PATH
USER slidesage
ENTRYPOINT ["slidesage"]
