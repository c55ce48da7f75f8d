// The package has no types. These are the parts that are used.
declare module 'tesseract.js-core/tesseract-core-simd-lstm.js' {
  interface ResultIterator {
    Next(level: number): boolean;
    GetUTF8Text(level: number): string;
    Confidence(level: number): number;
    WordIsFromDictionary(): boolean | number;
    getBoundingBox(level: number): { x0: number; x1: number };
  }

  interface TessBaseAPI {
    /** This and the two calls that read return 0 for success. */
    Init(folder: string, languages: string, engineMode: number): number;
    SetVariable(name: string, value: string): boolean;
    /** It reads the file `/input`. */
    SetImageFile(exifOrientation: number, angle: number): number;
    Recognize(monitor: null): number;
    GetIterator(): ResultIterator;
  }

  export interface Core {
    /** A file system in the module's own memory. */
    FS: { writeFile(path: string, bytes: Uint8Array): void; unlink(path: string): void };
    TessBaseAPI: new () => TessBaseAPI;
    destroy(object: TessBaseAPI | ResultIterator): void;
  }

  export default function createCore(options: {
    /** With this, the module looks for no file and no address of its own. */
    instantiateWasm(imports: object, done: (instance: object) => void): void;
    print(text: string): void;
    printErr(text: string): void;
  }): Promise<Core>;
}
